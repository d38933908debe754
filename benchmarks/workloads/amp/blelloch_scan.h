/// \file
/// The exclusive scan of each segment, by Blelloch's two sweeps over a tree in a tile.

#pragma once

#include "sides/amp.h"

#include <numeric>

namespace benchmark::blelloch_scan {

constexpr int tile_size = 256, segment = 2 * tile_size;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(13 * segment, 1 << 17, 1 << 23, 1 << 26);
  std::vector<int> values = integers(count, 0, 99);
  std::vector<int>& sums = output<int>(count);

  void verify() const override {
    for (int i = 0; i < count; ++i)
      expect_equal("sums", i, sums[i], i % segment ? sums[i - 1] + values[i - 1] : 0);
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto values = on.read(w.values);
  const auto sums = on.write(w.sums);
  on.measure([&] {
    parallel_for_each(
        on.queue, extent<1>(w.count / 2).tile<tile_size>(), [=] KERNEL(tiled_index<tile_size> t) {
          tile_static int tree[segment];
          const int own = t.local[0], base = t.tile[0] * segment;
          tree[own] = values[base + own];
          tree[own + tile_size] = values[base + own + tile_size];
          int step = 1;
          for (int active = tile_size; active > 0; active /= 2, step *= 2) {
            t.barrier.wait();
            if (own < active)
              tree[step * (2 * own + 2) - 1] += tree[step * (2 * own + 1) - 1];
          }
          if (own == 0)
            tree[segment - 1] = 0;
          for (int active = 1; active <= tile_size; active *= 2) {
            step /= 2;
            t.barrier.wait();
            if (own < active) {
              const int left = step * (2 * own + 1) - 1, right = left + step, carried = tree[left];
              tree[left] = tree[right];
              tree[right] += carried;
            }
          }
          t.barrier.wait();
          sums[base + own] = tree[own];
          sums[base + own + tile_size] = tree[own + tile_size];
        });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel for
  for (int base = 0; base < w.count; base += segment)
    std::exclusive_scan(&w.values[base], &w.values[base] + segment, &w.sums[base], 0);
}

#endif

} // namespace benchmark::blelloch_scan
