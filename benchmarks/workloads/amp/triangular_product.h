/// \file
/// c = factor * transposed a * b, where a is lower triangular with ones on its diagonal. The rest
/// of a holds other numbers. Each row of threads has a shorter loop than the one before.

#pragma once

#include "sides/amp.h"

namespace benchmark::triangular_product {

constexpr float factor = 1.5f;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int order = pick(45, 300, 200, 3000), columns = pick(131, 500, 32'000, 4000);
  std::vector<float> a = reals(order * order, -1, 1), b = reals(order * columns, -1, 1), packed;
  std::vector<float>& c = output<float>(order * columns);

  double arithmetic() const override { return 0.5 * order * (order + 1) * columns; }

  void verify() const override {
    for (const auto [y, x] : sample_grid(order, columns, 1 << 13)) {
      double sum = 0, magnitude = 0;
      for (int k = y; k < order; ++k) {
        const double term = (k == y ? 1.0 : a[k * order + y]) * b[k * columns + x] * factor;
        sum += term;
        magnitude += std::abs(term);
      }
      expect_near("c", y * columns + x, c[y * columns + x], sum, 8 * float_epsilon * magnitude);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int order = w.order;
  const auto a = on.read(w.a, order, order), b = on.read(w.b, order, w.columns);
  const auto c = on.write(w.c, order, w.columns);
  on.measure([&] {
    parallel_for_each(on.queue, c.extent, [=] KERNEL(index<2> i) {
      c[i] = b[i];
      for (int k = i[0] + 1; k < order; ++k)
        c[i] += a(k, i[0]) * b(k, i[1]);
      c[i] *= factor;
    });
  });
}

#elif defined(_OPENMP)

/// Packs strips of a, with their ones and zeros, and panels of b. A block of c stays in registers.
inline void run_openmp(workload& w) {
  constexpr int height = 8, width = 32;
  w.packed.resize(pieces_of(w.order, height) * height * w.order);
#pragma omp parallel
  {
    const int order = w.order, columns = w.columns;
#pragma omp for schedule(static, 1)
    for (int top = 0; top < order; top += height)
      for (int k = top; k < order; ++k) {
        float* to = &w.packed[top * order + k * height];
        const float* from = &w.a[k * order + top];
        if (k >= top + height)
          std::copy_n(from, height, to);
        else
          for (int y = 0; y < height; ++y)
            to[y] = top + y < k ? from[y] : static_cast<float>(top + y == k);
      }
    struct alignas(64) line {
      float values[width];
    };
    std::vector<line> panel(order);
#pragma omp for
    for (int left = 0; left < columns; left += width) {
      // The last panel overlaps the one before, and stores only its own columns.
      const int first = std::min(left, columns - width), overlap = left - first;
      for (int k = 0; k < order; ++k)
        std::copy_n(&w.b[k * columns + first], width, panel[k].values);
      for (int top = 0; top < order; top += height) {
        const float* strip = &w.packed[top * order];
        float sums[height][width] = {};
        for (int k = top; k < order; ++k)
#pragma omp simd simdlen(width)
          for (int x = 0; x < width; ++x)
#pragma unroll
            for (int y = 0; y < height; ++y)
              sums[y][x] += strip[k * height + y] * panel[k].values[x];
        for (int y = 0; y < std::min(height, order - top); ++y) {
          float* row = &w.c[(top + y) * columns + first];
#pragma omp simd simdlen(width)
          for (int x = 0; x < width; ++x)
            if (x >= overlap)
              row[x] = factor * sums[y][x];
        }
      }
    }
  }
}

#endif

} // namespace benchmark::triangular_product
