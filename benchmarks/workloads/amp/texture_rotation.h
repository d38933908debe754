/// \file
/// Turns a texture around its middle, so that a row of samples crosses many rows of texels.

#pragma once

#include "workloads/amp/texture_sampling.h"

namespace benchmark::texture_rotation {

struct workload : texture_sampling::workload {
  explicit workload(scale size) : texture_sampling::workload(size, 1, 0.5f) {}
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto from = read_texture(on, w.input, w.from_rows, w.from_columns);
  const auto to = write_texture(on, w.result, w.rows, w.columns);
  const float width = w.columns, height = w.rows, cosine = w.along, sine = w.across;
  on.measure([&] {
    parallel_for_each(on.queue, to.get_extent(), [=] KERNEL(index<2> i) {
      const float x = i[1] + 0.5f - width / 2, y = i[0] + 0.5f - height / 2;
      const float_2 at((x * cosine - y * sine) / width + 0.5f,
                       (x * sine + y * cosine) / height + 0.5f);
      to.set(i, from.sample<filter_linear, address_clamp>(at));
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) { texture_sampling::resample<true>(w); }

#endif

} // namespace benchmark::texture_rotation
