/// \file
/// y = A * x, for a matrix as from a mesh, with 4 to 28 entries in a row. A thread takes one row.

#pragma once

#include "sides/amp.h"
#include "workloads/sparse_matrix.h"

namespace benchmark::sparse_product {

struct workload : sparse_matrix {
  explicit workload(scale size) : sparse_matrix(size, {5003, 1 << 13, 1 << 19, 1 << 22}, 4, 28) {}
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto starts = on.read(w.row_starts), columns = on.read(w.columns);
  const auto entries = on.read(w.entries), x = on.read(w.x);
  const auto y = on.write(w.y);
  on.measure([&] {
    parallel_for_each(on.queue, y.extent, [=] KERNEL(index<1> row) {
      float sum = 0;
      for (int entry = starts[row]; entry < starts[row[0] + 1]; ++entry)
        sum += entries[entry] * x[columns[entry]];
      y[row] = sum;
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel for
  for (int row = 0; row < w.rows; ++row) {
    float sum = 0;
    for (int entry = w.row_starts[row]; entry < w.row_starts[row + 1]; ++entry)
      sum += w.entries[entry] * w.x[w.columns[entry]];
    w.y[row] = sum;
  }
}

#endif

} // namespace benchmark::sparse_product
