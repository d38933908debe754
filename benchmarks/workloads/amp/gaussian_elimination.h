/// \file
/// Factors a matrix in place, with two shrinking launches for each pivot. The bigger sizes stop
/// after the first pivots.

#pragma once

#include "sides/amp.h"

namespace benchmark::gaussian_elimination {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int order = pick(45, 300, 3200, 4096), pivots = pick(44, 299, 8, 64);
  std::vector<float> matrix = generate(
      order * order, [&](int i) { return random.real(-1, 1) + (i % (order + 1) == 0 ? 40 : 0); });
  std::vector<float>& factors = output<float>(order * order);

  double traffic() const override { return 1 + pivots * (1 - 1.0 * pivots / order); }

  void verify() const override {
    const auto at = [&](int y, int x) -> double { return factors[y * order + x]; };
    for (const auto [y, x] : sample_grid(order, order, 1 << 14)) {
      double product = x < std::min(y, pivots) ? at(y, x) * at(x, x) : at(y, x);
      for (int k = 0; k < std::min({y, x, pivots}); ++k)
        product += at(y, k) * at(k, x);
      expect_near("product of factors", y * order + x, product, matrix[y * order + x],
                  y == x ? 2e-4 : 1e-5);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto matrix = on.read(w.matrix, w.order, w.order);
  const auto a = on.write(w.factors, w.order, w.order);
  on.measure([&] {
    assign(on, matrix, a);
    for (int k = 0; k < w.pivots; ++k) {
      const int rest = w.order - k - 1;
      parallel_for_each(on.queue, extent<1>(rest),
                        [=] KERNEL(index<1> i) { a(k + 1 + i[0], k) /= a(k, k); });
      parallel_for_each(on.queue, extent<2>(rest, rest), [=] KERNEL(index<2> i) {
        const int y = k + 1 + i[0], x = k + 1 + i[1];
        a(y, x) -= a(y, k) * a(k, x);
      });
    }
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  copy_in_parallel(w.matrix, w.factors, w.order);
#pragma omp parallel
  for (int k = 0, order = w.order; k < w.pivots; ++k)
#pragma omp for
    for (int y = k + 1; y < order; ++y) {
      const float* pivot = &w.factors[k * order];
      float* row = &w.factors[y * order];
      const float factor = row[k] /= pivot[k];
#pragma omp simd
      for (int x = k + 1; x < order; ++x)
        row[x] -= factor * pivot[x];
    }
}

#endif

} // namespace benchmark::gaussian_elimination
