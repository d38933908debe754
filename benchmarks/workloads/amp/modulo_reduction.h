/// \file
/// The sum of each tile, by the first tree of every tutorial: a remainder picks the busy threads.

#pragma once

#include "sides/amp.h"
#include "workloads/tile_sums.h"

namespace benchmark::modulo_reduction {

struct workload : tile_sums {
  using tile_sums::tile_sums;
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto values = on.read(w.values);
  const auto sums = on.write(w.sums);
  on.measure([&] {
    parallel_for_each(on.queue, values.extent.tile<summed_tile>(),
                      [=] KERNEL(tiled_index<summed_tile> t) {
                        tile_static float partial[summed_tile];
                        const int own = t.local[0];
                        partial[own] = values[t.global];
                        t.barrier.wait();
                        for (int stride = 1; stride < summed_tile; stride *= 2) {
                          if (own % (2 * stride) == 0)
                            partial[own] += partial[own + stride];
                          t.barrier.wait();
                        }
                        if (own == 0)
                          sums[t.tile] = partial[0];
                      });
  });
}

#endif

} // namespace benchmark::modulo_reduction
