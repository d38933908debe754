/// \file
/// The sum of each tile: wavefronts add by shuffles, and one thread adds their sums.

#pragma once

#include "sides/hc.h"
#include "workloads/tile_sums.h"

namespace benchmark::shuffle_reduction {

struct workload : tile_sums {
  using tile_sums::tile_sums;
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto values = on.read(w.values);
  const auto sums = on.write(w.sums);
  on.measure([&] {
    parallel_for_each(on.queue, values.get_extent().tile(summed_tile),
                      [=] KERNEL(tiled_index<1> t) {
                        tile_static float waves[summed_tile / wave_size];
                        const int own = t.local[0];
                        float sum = values[t.global];
                        for (int distance = wave_size / 2; distance > 0; distance /= 2)
                          sum += hc::__shfl_down(sum, distance);
                        if (own % wave_size == 0)
                          waves[own / wave_size] = sum;
                        t.barrier.wait();
                        if (own == 0) {
                          for (int wave = 1; wave < summed_tile / wave_size; ++wave)
                            sum += waves[wave];
                          sums[t.tile] = sum;
                        }
                      });
  });
}

#endif

} // namespace benchmark::shuffle_reduction
