/// \file
/// Partial sums of a layer with sixteen neurons: a tile adds down its columns as a tree. The bias
/// takes the first row and column of the weights, so nothing is aligned.

#pragma once

#include "sides/amp.h"

namespace benchmark::neural_layer {

constexpr int neurons = 16, tile_rows = 16;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int inputs = pick(37 * tile_rows, 1 << 14, 3 << 18, 1'000'000), groups = inputs / tile_rows;
  std::vector<float> signals = reals(inputs + 1, 0, 1),
                     weights = reals((inputs + 1) * (neurons + 1), -1, 1);
  std::vector<float>& sums = output<float>(groups * neurons);

  void verify() const override {
    for (const int i : sample(groups * neurons)) {
      double sum = 0;
      for (int k = i / neurons * tile_rows + 1; k <= (i / neurons + 1) * tile_rows; ++k)
        sum += double{signals[k]} * weights[k * (neurons + 1) + i % neurons + 1];
      expect_near("sums", i, sums[i], sum, 1e-5);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto signals = on.read(w.signals), weights = on.read(w.weights);
  const auto sums = on.write(w.sums, w.groups, neurons);
  const auto domain = extent<2>(w.inputs, neurons).tile<tile_rows, neurons>();
  on.measure([&] {
    parallel_for_each(on.queue, domain, [=] KERNEL(tiled_index<tile_rows, neurons> t) {
      tile_static float own_signals[tile_rows], products[tile_rows][neurons];
      const int y = t.local[0], x = t.local[1], input = t.global[0] + 1;
      if (x == 0)
        own_signals[y] = signals[input];
      t.barrier.wait();
      products[y][x] = weights[input * (neurons + 1) + x + 1] * own_signals[y];
      t.barrier.wait();
      for (int span = 2; span <= tile_rows; span *= 2) {
        if (y % span == 0)
          products[y][x] += products[y + span / 2][x];
        t.barrier.wait();
      }
      if (y == 0)
        sums(t.tile[0], x) = products[0][x];
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel for
  for (int group = 0; group < w.groups; ++group) {
    const float* signals = &w.signals[group * tile_rows + 1];
    const float* weights = &w.weights[(group * tile_rows + 1) * (neurons + 1) + 1];
    float* sums = &w.sums[group * neurons];
#pragma omp simd
    for (int x = 0; x < neurons; ++x) {
      float sum = 0;
#pragma unroll
      for (int y = 0; y < tile_rows; ++y)
        sum += signals[y] * weights[y * (neurons + 1) + x];
      sums[x] = sum;
    }
  }
}

#endif

} // namespace benchmark::neural_layer
