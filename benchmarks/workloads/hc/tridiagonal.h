/// \file
/// Half a step of an implicit heat solver, in doubles: each thread sweeps forth and back along its
/// own row, and solves -x[i - 1] + diagonal[i] * x[i] - x[i + 1] = right[i].

#pragma once

#include "sides/hc.h"

namespace benchmark::tridiagonal {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(40, 200, 1600, 16'000), columns = pick(131, 250, 1400, 1400);
  std::vector<double> diagonal = reals<double>(rows * columns, 3, 4),
                      right = reals<double>(rows * columns, -1, 1);
  std::vector<double>& solution = output<double>(rows * columns);

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns)) {
      const int i = y * columns + x;
      const double beside = (x > 0 ? solution[i - 1] : 0) + (x < columns - 1 ? solution[i + 1] : 0);
      expect_near("left side", i, diagonal[i] * solution[i] - beside, right[i], 1e-14);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int rows = w.rows, columns = w.columns;
  const auto diagonal = on.read(w.diagonal, rows, columns), right = on.read(w.right, rows, columns);
  const auto factors = on.scratch<double>(rows, columns), x = on.write(w.solution, rows, columns);
  on.measure([&] {
    parallel_for_each(on.queue, extent<1>(rows), [=] KERNEL(index<1> row) {
      const int y = row[0];
      factors(y, 0) = 1 / diagonal(y, 0);
      x(y, 0) = right(y, 0) * factors(y, 0);
      for (int i = 1; i < columns; ++i) {
        factors(y, i) = 1 / (diagonal(y, i) - factors(y, i - 1));
        x(y, i) = (right(y, i) + x(y, i - 1)) * factors(y, i);
      }
      for (int i = columns - 2; i >= 0; --i)
        x(y, i) += factors(y, i) * x(y, i + 1);
    });
  });
}

#elif defined(_OPENMP)

/// Several rows go together, so that their divisions overlap.
inline void run_openmp(workload& w) {
  constexpr int group = 8; // Divides the rows.
#pragma omp parallel
  {
    const int columns = w.columns;
    std::vector<double> factors(columns * group), partial(columns * group);
#pragma omp for
    for (int top = 0; top < w.rows; top += group) {
      const double *diagonal = &w.diagonal[top * columns], *right = &w.right[top * columns];
      double factor[group] = {}, x[group] = {};
      for (int i = 0; i < columns; ++i)
        for (int y = 0; y < group; ++y) {
          factors[i * group + y] = factor[y] = 1 / (diagonal[y * columns + i] - factor[y]);
          partial[i * group + y] = x[y] = (right[y * columns + i] + x[y]) * factor[y];
        }
      std::fill_n(x, group, 0.0);
      for (int i = columns - 1; i >= 0; --i)
        for (int y = 0; y < group; ++y)
          w.solution[(top + y) * columns + i] = x[y] =
              partial[i * group + y] + factors[i * group + y] * x[y];
    }
  }
}

#endif

} // namespace benchmark::tridiagonal
