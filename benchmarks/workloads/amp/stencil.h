/// \file
/// Averages each cell with its four neighbours. Cells on the border keep their value.

#pragma once

#include "sides/amp.h"

namespace benchmark::stencil {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(131, 384, 3072, 8192), columns = pick(277, 512, 4096, 8192);
  std::vector<float> input = reals(rows * columns, -1, 1);
  std::vector<float>& result = output<float>(rows * columns);

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns, 1 << 18)) {
      const int cell = y * columns + x;
      const bool is_inside = y > 0 && y < rows - 1 && x > 0 && x < columns - 1;
      double sum = 0;
      for (const int offset : {-columns, -1, 0, 1, columns})
        sum += input[is_inside ? cell + offset : cell];
      expect_near("result", cell, result[cell], sum / 5, is_inside ? 4 * float_epsilon : 0);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int rows = w.rows, columns = w.columns;
  const auto input = on.read(w.input, rows, columns);
  const auto result = on.write(w.result, rows, columns);
  on.measure([&] {
    parallel_for_each(on.queue, result.extent, [=] KERNEL(index<2> cell) {
      const int y = cell[0], x = cell[1];
      if (y > 0 && y < rows - 1 && x > 0 && x < columns - 1)
        result[cell] = 0.2f * (input(y - 1, x) + input(y, x - 1) + input[cell] + input(y, x + 1) +
                               input(y + 1, x));
      else
        result[cell] = input[cell];
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel for
  for (int y = 0; y < w.rows; ++y) {
    const int columns = w.columns;
    const float* row = &w.input[y * columns];
    float* result = &w.result[y * columns];
    if (y == 0 || y == w.rows - 1) {
      std::copy_n(row, columns, result);
      continue;
    }
    const float *above = row - columns, *below = row + columns;
    result[0] = row[0];
#pragma omp simd
    for (int x = 1; x < columns - 1; ++x)
      result[x] = 0.2f * (above[x] + row[x - 1] + row[x] + row[x + 1] + below[x]);
    result[columns - 1] = row[columns - 1];
  }
}

#endif

} // namespace benchmark::stencil
