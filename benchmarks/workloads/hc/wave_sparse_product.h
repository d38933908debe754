/// \file
/// y = A * x, with 20 to 140 entries in a row. A wavefront takes one row, and adds by shuffles.

#pragma once

#include "sides/hc.h"
#include "workloads/sparse_matrix.h"

namespace benchmark::wave_sparse_product {

constexpr int tile_size = 128; ///< Its wavefronts divide the rows.

struct workload : sparse_matrix {
  explicit workload(scale size) : sparse_matrix(size, {300, 2000, 100'000, 500'000}, 20, 140) {}
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto starts = on.read(w.row_starts), columns = on.read(w.columns);
  const auto entries = on.read(w.entries), x = on.read(w.x);
  const auto y = on.write(w.y);
  on.measure([&] {
    parallel_for_each(
        on.queue, extent<1>(w.rows * wave_size).tile(tile_size), [=] KERNEL(tiled_index<1> t) {
          const int row = t.global[0] / wave_size, lane = t.local[0] % wave_size;
          float sum = 0;
          for (int entry = starts[row] + lane; entry < starts[row + 1]; entry += wave_size)
            sum += entries[entry] * x[columns[entry]];
          for (int mask = wave_size / 2; mask > 0; mask /= 2)
            sum += hc::__shfl_xor(sum, mask);
          if (lane == 0)
            y[row] = sum;
        });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel for
  for (int row = 0; row < w.rows; ++row) {
    const float *entries = w.entries.data(), *x = w.x.data();
    const int* columns = w.columns.data();
    float sum = 0;
#pragma omp simd simdlen(8) reduction(+ : sum)
    for (int entry = w.row_starts[row]; entry < w.row_starts[row + 1]; ++entry)
      sum += entries[entry] * x[columns[entry]];
    w.y[row] = sum;
  }
}

#endif

} // namespace benchmark::wave_sparse_product
