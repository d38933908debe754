/// \file
/// A square filter that is not separable, with a radius known at run time, clamped at the edges.

#pragma once

#include "sides/amp.h"

namespace benchmark::convolution_2d {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(67, 250, 2400, 6000), columns = pick(131, 500, 3000, 8000);
  int radius = 3, side = 2 * radius + 1;
  std::vector<float> input = reals(rows * columns, 0, 1), weights = reals(side * side, -1, 1);
  std::vector<float>& result = output<float>(rows * columns);

  double arithmetic() const override { return 1.0 * side * side * rows * columns; }

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns)) {
      double sum = 0;
      for (int k = 0; k < side * side; ++k)
        sum += double{weights[k]} * input[clamped(y + k / side - radius, rows) * columns +
                                          clamped(x + k % side - radius, columns)];
      expect_near("result", y * columns + x, result[y * columns + x], sum, 2e-5);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int rows = w.rows, columns = w.columns, radius = w.radius;
  const auto input = on.read(w.input, rows, columns), weights = on.read(w.weights, w.side, w.side);
  const auto result = on.write(w.result, rows, columns);
  on.measure([&] {
    parallel_for_each(on.queue, result.extent, [=] KERNEL(index<2> i) {
      float sum = 0;
      for (int dy = -radius; dy <= radius; ++dy)
        for (int dx = -radius; dx <= radius; ++dx)
          sum += weights(dy + radius, dx + radius) *
                 input(clamped(i[0] + dy, rows), clamped(i[1] + dx, columns));
      result[i] = sum;
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel for
  for (int y = 0; y < w.rows; ++y) {
    const int columns = w.columns, radius = w.radius;
    float* result = &w.result[y * columns];
    std::fill_n(result, columns, 0.0f);
    for (int dy = -radius; dy <= radius; ++dy)
      for (int dx = -radius; dx <= radius; ++dx) {
        const float* row = &w.input[clamped(y + dy, w.rows) * columns];
        const float weight = w.weights[(dy + radius) * w.side + dx + radius];
        const int begin = std::max(0, -dx), end = std::min(columns, columns - dx);
        for (int x = 0; x < begin; ++x)
          result[x] += weight * row[0];
#pragma omp simd
        for (int x = begin; x < end; ++x)
          result[x] += weight * row[x + dx];
        for (int x = end; x < columns; ++x)
          result[x] += weight * row[columns - 1];
      }
  }
}

#endif

} // namespace benchmark::convolution_2d
