/// \file
/// The cheapest way down a grid to each cell of the last row, with one launch for each row.

#pragma once

#include "sides/amp.h"

namespace benchmark::pathfinder {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(21, 101, 101, 129), columns = pick(1003, 4000, 150'000, 400'000);
  std::vector<int> wall = integers(rows * columns, 0, 9), other;
  std::vector<int>& costs = output<int>(columns);

  void verify() const override {
    std::vector<int> above(columns), expected(columns);
    for (int y = 0; y < rows; ++y, above = expected)
      for (int x = 0; x < columns; ++x)
        expected[x] = wall[y * columns + x] + std::min({above[clamped(x - 1, columns)], above[x],
                                                        above[clamped(x + 1, columns)]});
    expect_all("costs", costs, expected);
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int columns = w.columns;
  const auto wall = on.read(w.wall, w.rows, columns);
  // The count of rows is odd, so the last one lands in the output.
  const array_view<int> lines[] = {on.write(w.costs), on.scratch<int>(columns)};
  on.measure([&] {
    fill(on, lines[1], 0);
    for (int y = 0; y < w.rows; ++y) {
      const array_view<int> above = lines[1 - y % 2], costs = lines[y % 2];
      parallel_for_each(on.queue, costs.extent, [=] KERNEL(index<1> i) {
        const int x = i[0];
        int least = above[x];
        if (x > 0)
          least = lesser(least, above[x - 1]);
        if (x < columns - 1)
          least = lesser(least, above[x + 1]);
        costs[x] = wall(y, x) + least;
      });
    }
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  constexpr int piece = 512;
  w.other.assign(w.columns, 0);
#pragma omp parallel
  for (int y = 0; y < w.rows; ++y)
#pragma omp for
    for (int first = 0; first < w.columns; first += piece) {
      const int *above = (y % 2 ? w.costs : w.other).data(), *wall = &w.wall[y * w.columns];
      int* costs = (y % 2 ? w.other : w.costs).data();
      const int last = w.columns - 1, end = std::min(last, first + piece);
      if (first == 0) {
        costs[0] = wall[0] + lesser(above[0], above[1]);
        costs[last] = wall[last] + lesser(above[last - 1], above[last]);
      }
#pragma omp simd
      for (int x = std::max(first, 1); x < end; ++x)
        costs[x] = wall[x] + lesser(lesser(above[x - 1], above[x]), above[x + 1]);
    }
}

#endif

} // namespace benchmark::pathfinder
