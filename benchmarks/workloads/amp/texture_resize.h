/// \file
/// Enlarges a texture by half, with bilinear filtering.

#pragma once

#include "workloads/amp/texture_sampling.h"

namespace benchmark::texture_resize {

struct workload : texture_sampling::workload {
  explicit workload(scale size) : texture_sampling::workload(size, 1.5f, 0) {}
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto from = read_texture(on, w.input, w.from_rows, w.from_columns);
  const auto to = write_texture(on, w.result, w.rows, w.columns);
  const float step_x = 1.0f / w.columns, step_y = 1.0f / w.rows;
  on.measure([&] {
    parallel_for_each(on.queue, to.get_extent(), [=] KERNEL(index<2> i) {
      const float_2 at((i[1] + 0.5f) * step_x, (i[0] + 0.5f) * step_y);
      to.set(i, from.sample<filter_linear, address_clamp>(at));
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) { texture_sampling::resample<false>(w); }

#endif

} // namespace benchmark::texture_resize
