/// \file
/// The median of each pixel's neighbourhood, which the program's own helper clamps at the edges.

#pragma once

#include "sides/amp.h"

namespace benchmark::median_3x3 {

SHARED int middle(int a, int b, int c) { return greater(lesser(a, b), lesser(greater(a, b), c)); }

SHARED int median_of(const int (&window)[3][3]) {
  int low[3], mid[3], high[3];
  for (int y = 0; y < 3; ++y) {
    low[y] = lesser(lesser(window[y][0], window[y][1]), window[y][2]);
    mid[y] = middle(window[y][0], window[y][1], window[y][2]);
    high[y] = greater(greater(window[y][0], window[y][1]), window[y][2]);
  }
  return middle(greater(greater(low[0], low[1]), low[2]), middle(mid[0], mid[1], mid[2]),
                lesser(lesser(high[0], high[1]), high[2]));
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(67, 375, 3000, 6000), columns = pick(131, 500, 4000, 8000);
  std::vector<int> input = integers(rows * columns, 0, 4095);
  std::vector<int>& result = output<int>(rows * columns);

  double arithmetic() const override { return 30.0 * rows * columns; }

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns)) {
      int values[9];
      for (int k = 0; k < 9; ++k)
        values[k] = input[clamped(y + k / 3 - 1, rows) * columns + clamped(x + k % 3 - 1, columns)];
      std::sort(values, values + 9);
      expect_equal("result", y * columns + x, result[y * columns + x], values[4]);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int rows = w.rows, columns = w.columns;
  const auto input = on.read(w.input, rows, columns);
  const auto result = on.write(w.result, rows, columns);
  on.measure([&] {
    parallel_for_each(on.queue, result.extent, [=] KERNEL(index<2> i) {
      int window[3][3];
      for (int y = 0; y < 3; ++y)
        for (int x = 0; x < 3; ++x)
          window[y][x] = input(clamped(i[0] + y - 1, rows), clamped(i[1] + x - 1, columns));
      result[i] = median_of(window);
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel for
  for (int y = 0; y < w.rows; ++y) {
    const int *up = &w.input[clamped(y - 1, w.rows) * w.columns], *row = &w.input[y * w.columns];
    const int* down = &w.input[clamped(y + 1, w.rows) * w.columns];
    int* result = &w.result[y * w.columns];
    along_row(w.columns, edges::clamp, [=](int left, int x, int right) {
      result[x] = median_of({{up[left], up[x], up[right]},
                             {row[left], row[x], row[right]},
                             {down[left], down[x], down[right]}});
    });
  }
}

#endif

} // namespace benchmark::median_3x3
