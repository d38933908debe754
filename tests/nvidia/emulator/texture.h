/// \file
/// A texture object over pitched memory. As on a GPU, its weights have 8 bits.
#pragma once

#include "backends/cuda/driver_textures.h"
#include "memory.h"

namespace ptx {

class texture {
public:
  /// Gives null for what the driver would refuse.
  static texture* make(const hcamp::detail::cuda::texture_memory& texels,
                       const hcamp::detail::cuda::texture_sampler& sampler);

  std::array<float, 4> sample(float x, float y, const global_memory& memory) const;

private:
  texture(const hcamp::detail::cuda::texture_memory& texels,
          const hcamp::detail::cuda::texture_sampler& sampler)
      : texels_(texels), sampler_(sampler) {}

  float channel_at(long x, long y, unsigned channel, const global_memory& memory) const;

  hcamp::detail::cuda::texture_memory texels_;
  hcamp::detail::cuda::texture_sampler sampler_;
};

} // namespace ptx
