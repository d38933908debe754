/// \file
/// A matrix product in tiles, so that each value loaded is used many times.

#pragma once

#include "workloads/amp/matrix_product.h"

namespace benchmark::tiled_product {

constexpr int tile_size = 16; ///< Divides the order.

struct workload : matrix_product::workload {
  explicit workload(scale size) : matrix_product::workload(size, 5 * tile_size) {}
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int order = w.order;
  const auto a = on.read(w.a, order, order), b = on.read(w.b, order, order);
  const auto c = on.write(w.c, order, order);
  const auto domain = c.extent.tile<tile_size, tile_size>();
  on.measure([&] {
    parallel_for_each(on.queue, domain, [=] KERNEL(tiled_index<tile_size, tile_size> t) {
      tile_static float a_block[tile_size][tile_size], b_block[tile_size][tile_size];
      const int y = t.local[0], x = t.local[1];
      float sum = 0;
      for (int start = 0; start < order; start += tile_size) {
        a_block[y][x] = a(t.global[0], start + x);
        b_block[y][x] = b(start + y, t.global[1]);
        t.barrier.wait();
        for (int k = 0; k < tile_size; ++k)
          sum += a_block[y][k] * b_block[k][x];
        t.barrier.wait();
      }
      c[t.global] = sum;
    });
  });
}

#endif

} // namespace benchmark::tiled_product
