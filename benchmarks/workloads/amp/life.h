/// \file
/// One generation of the Game of Life on a torus.

#pragma once

#include "sides/amp.h"

namespace benchmark::life {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(67, 375, 3000, 6000), columns = pick(131, 500, 4000, 8000);
  std::vector<int> cells = integers(rows * columns, 0, 1);
  std::vector<int>& next = output<int>(rows * columns);

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns)) {
      const int i = y * columns + x;
      int all = 0;
      for (int k = 0; k < 9; ++k)
        all += cells[(y + rows + k / 3 - 1) % rows * columns + (x + columns + k % 3 - 1) % columns];
      expect_equal("next", i, next[i], all == 3 || (all == 4 && cells[i]));
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int rows = w.rows, columns = w.columns;
  const auto cells = on.read(w.cells, rows, columns);
  const auto next = on.write(w.next, rows, columns);
  on.measure([&] {
    parallel_for_each(on.queue, next.extent, [=] KERNEL(index<2> i) {
      int near[3][3];
      for (int y = 0; y < 3; ++y)
        for (int x = 0; x < 3; ++x)
          near[y][x] = cells((i[0] + rows + y - 1) % rows, (i[1] + columns + x - 1) % columns);
      const int around = near[0][0] + near[0][1] + near[0][2] + near[1][0] + near[1][2] +
                         near[2][0] + near[2][1] + near[2][2];
      next[i] = around == 3 || (around == 2 && near[1][1] != 0);
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel for
  for (int y = 0; y < w.rows; ++y) {
    const int *up = &w.cells[(y + w.rows - 1) % w.rows * w.columns], *row = &w.cells[y * w.columns];
    const int* down = &w.cells[(y + 1) % w.rows * w.columns];
    int* next = &w.next[y * w.columns];
    along_row(w.columns, edges::wrap, [=](int left, int x, int right) {
      const int around = up[left] + up[x] + up[right] + row[left] + row[right] + down[left] +
                         down[x] + down[right];
      // Clang turns the kernel's test into a switch, which it does not vectorise.
      next[x] = (around | row[x]) == 3;
    });
  }
}

#endif

} // namespace benchmark::life
