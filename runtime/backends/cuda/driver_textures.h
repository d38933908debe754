/// \file
/// What NVIDIA's driver makes a texture object of.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace hcamp::detail::cuda {

using texture_handle = std::uint64_t;

/// CUarray_format. The texture unit maps integers to the range from 0 or -1 to 1.
enum class texel_format : unsigned { u8 = 1, u16 = 2, s8 = 8, s16 = 9, f16 = 0x10, f32 = 0x20 };
enum class texture_address : unsigned { wrap, clamp, mirror, border };
enum class texture_filter : unsigned { point, linear };

/// CUDA_RESOURCE_DESC for pitched memory.
struct texture_memory {
  unsigned kind = 3;
  const std::byte* texels;
  texel_format format;
  unsigned channels;
  std::size_t width;
  std::size_t height;
  std::size_t pitch;
  std::array<unsigned, 24> zeros = {};
};

/// CUDA_TEXTURE_DESC, for coordinates from 0 to 1.
struct texture_sampler {
  std::array<texture_address, 3> address;
  texture_filter filter;
  unsigned flags = 2;
  std::array<unsigned, 5> for_mipmaps = {};
  std::array<float, 4> border;
  std::array<unsigned, 12> zeros = {};
};

} // namespace hcamp::detail::cuda
