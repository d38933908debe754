/// \file
/// The sum of many floats. Tiles add their values as a tree, in passes until one value is left.

#pragma once

#include "sides/amp.h"

#include <numeric>

namespace benchmark::reduction {

constexpr int tile_size = 256;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(100'003, 1 << 18, 1 << 24, 1 << 26);
  // Whole numbers around zero keep every partial sum far below 2^24, where floats are exact. So
  // the order of the additions does not matter, and the check notices a single lost element.
  std::vector<float> values = integers<float>(count, -100, 100);
  std::vector<float>& sum = output<float>(1);

  void verify() const override {
    expect_equal("sum", 0, sum[0], std::accumulate(values.begin(), values.end(), 0.0));
  }
};

#if defined(BENCHMARK_KERNELS)

inline void sum_tiles(device& on, const array_view<const float>& values,
                      const array_view<float>& sums) {
  const int count = values.extent[0];
  const auto domain = values.extent.tile<tile_size>().pad();
  parallel_for_each(on.queue, domain, [=] KERNEL(tiled_index<tile_size> t) {
    tile_static float partial[tile_size];
    const int own = t.local[0];
    partial[own] = t.global[0] < count ? values[t.global] : 0.0f;
    t.barrier.wait();
    for (int stride = tile_size / 2; stride > 0; stride /= 2) {
      if (own < stride)
        partial[own] += partial[own + stride];
      t.barrier.wait();
    }
    if (own == 0)
      sums[t.tile] = partial[0];
  });
}

inline void run_kernels(workload& w, device& on) {
  const auto values = on.read(w.values);
  std::vector<array_view<float>> levels;
  for (int count = pieces_of(w.count, tile_size); count > 1; count = pieces_of(count, tile_size))
    levels.push_back(on.scratch<float>(count));
  levels.push_back(on.write(w.sum));
  on.measure([&] {
    sum_tiles(on, values, levels.front());
    for (std::size_t level = 1; level < levels.size(); ++level)
      sum_tiles(on, levels[level - 1], levels[level]);
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  const float* values = w.values.data();
  float sum = 0;
#pragma omp parallel for simd simdlen(64) reduction(+ : sum) firstprivate(values)
  for (int i = 0; i < w.count; ++i)
    sum += values[i];
  w.sum[0] = sum;
}

#endif

} // namespace benchmark::reduction
