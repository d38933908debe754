/// \file
/// The sum of each tile of values: the data and the OpenMP twin of two workloads.

#pragma once

#include "workloads/workload.h"

#include <numeric>

namespace benchmark {

constexpr int summed_tile = 256;

struct tile_sums : basic_workload {
  using basic_workload::basic_workload;
  int tiles = pick(23, 1 << 10, 3 << 14, 1 << 18);
  /// Small whole numbers, whose sum is exact in any order.
  std::vector<float> values = integers<float>(tiles * summed_tile, -8, 8);
  std::vector<float>& sums = output<float>(tiles);

  void verify() const override {
    for (int tile = 0; tile < tiles; ++tile) {
      const float* first = &values[tile * summed_tile];
      expect_equal("sums", tile, sums[tile], std::accumulate(first, first + summed_tile, 0.0f));
    }
  }
};

#ifdef _OPENMP

inline void run_openmp(tile_sums& w) {
#pragma omp parallel for
  for (int tile = 0; tile < w.tiles; ++tile) {
    const float* values = &w.values[tile * summed_tile];
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < summed_tile; ++i)
      sum += values[i];
    w.sums[tile] = sum;
  }
}

#endif

} // namespace benchmark
