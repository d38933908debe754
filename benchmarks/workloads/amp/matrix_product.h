/// \file
/// c = a * b, for square row-major matrices: the data and the OpenMP twin of two workloads.

#pragma once

#include "sides/amp.h"

namespace benchmark::matrix_product {

struct workload : basic_workload {
  workload(scale size, int quick_order)
      : basic_workload(size), order(pick(quick_order, 336, 2064, 4096)) {}

  int order;
  std::vector<float> a = reals(order * order, -1, 1), b = reals(order * order, -1, 1);
  std::vector<float>& c = output<float>(order * order);

  double arithmetic() const override { return 1.0 * order * order * order; }

  void verify() const override {
    for (const int element : sample(order * order, order < 100 ? 8192 : 2048)) {
      double sum = 0, magnitude = 0;
      for (int k = 0; k < order; ++k) {
        const double term = double{a[element / order * order + k]} * b[k * order + element % order];
        sum += term;
        magnitude += std::abs(term);
      }
      // Terms of both signs keep the partial sums, and so their rounding, far below the magnitude.
      expect_near("c", element, c[element], sum, 8 * float_epsilon * magnitude);
    }
  }
};

#if defined(_OPENMP)

// A block of sums fills twelve vector registers.
constexpr int block_rows = 6;
#ifdef __AVX512F__
constexpr int block_columns = 32;
#else
constexpr int block_columns = 16;
#endif

/// Packs a panel of b, so that it stays in the cache while the rows of a pass by.
inline void run_openmp(workload& w) {
#pragma omp parallel for
  for (int left = 0; left < w.order; left += block_columns) {
    const int order = w.order, width = std::min(block_columns, order - left);
    std::vector<float> panel(order * block_columns);
    for (int k = 0; k < order; ++k)
      std::copy_n(&w.b[k * order + left], width, &panel[k * block_columns]);
    for (int next = 0; next < order; next += block_rows) {
      const int top = std::min(next, order - block_rows);
      const float* a = &w.a[top * order];
      float sums[block_rows][block_columns] = {};
      for (int k = 0; k < order; ++k)
#pragma unroll
        for (int y = 0; y < block_rows; ++y)
#pragma omp simd simdlen(block_columns)
          for (int x = 0; x < block_columns; ++x)
            sums[y][x] += a[y * order + k] * panel[k * block_columns + x];
      for (int y = 0; y < block_rows; ++y)
        std::copy_n(sums[y], width, &w.c[(top + y) * order + left]);
    }
  }
}

#endif

} // namespace benchmark::matrix_product
