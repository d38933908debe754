/// \file
/// y = transposed A * (A * x), in doubles. Threads walk along rows, and then down columns.

#pragma once

#include "sides/hc.h"

namespace benchmark::normal_product {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(83, 400, 2800, 6000), columns = pick(131, 450, 3000, 7000);
  std::vector<double> a = reals<double>(rows * columns, -1, 1), x = reals<double>(columns, -1, 1);
  std::vector<double>& y = output<double>(columns);

  double traffic() const override { return 2; }

  void verify() const override {
    std::vector<double> expected(columns);
    for (int row = 0; row < rows; ++row) {
      double sum = 0;
      for (int k = 0; k < columns; ++k)
        sum += a[row * columns + k] * x[k];
      for (int k = 0; k < columns; ++k)
        expected[k] += a[row * columns + k] * sum;
    }
    expect_all("y", y, expected, 1e-8);
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int rows = w.rows, columns = w.columns;
  const auto a = on.read(w.a), x = on.read(w.x);
  const auto between = on.scratch<double>(rows), y = on.write(w.y);
  on.measure([&] {
    parallel_for_each(on.queue, between.get_extent(), [=] KERNEL(index<1> i) {
      double sum = 0;
      for (int k = 0; k < columns; ++k)
        sum += a[i[0] * columns + k] * x[k];
      between[i] = sum;
    });
    parallel_for_each(on.queue, y.get_extent(), [=] KERNEL(index<1> i) {
      double sum = 0;
      for (int k = 0; k < rows; ++k)
        sum += a[k * columns + i[0]] * between[k];
      y[i] = sum;
    });
  });
}

#elif defined(_OPENMP)

/// Uses each row twice while it is in the cache.
inline void run_openmp(workload& w) {
  const int columns = w.columns;
  double* y = w.y.data();
  std::fill_n(y, columns, 0.0);
#pragma omp parallel for reduction(+ : y[ : columns])
  for (int i = 0; i < w.rows; ++i) {
    const double *row = &w.a[i * columns], *x = w.x.data();
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int k = 0; k < columns; ++k)
      sum += row[k] * x[k];
#pragma omp simd
    for (int k = 0; k < columns; ++k)
      y[k] += row[k] * sum;
  }
}

#endif

} // namespace benchmark::normal_product
