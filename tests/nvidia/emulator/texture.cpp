#include "texture.h"

#include <algorithm>
#include <cmath>

namespace ptx {
namespace {

using hcamp::detail::cuda::texel_format;
using hcamp::detail::cuda::texture_address;
using hcamp::detail::cuda::texture_filter;

unsigned bytes_of_channel(texel_format format) {
  using enum texel_format;
  return format == f32 ? 4 : format == u8 || format == s8 ? 1 : 2;
}

float decoded(texel_format format, const void* code) {
  switch (format) {
    // clang-format off
  case texel_format::u8: return *static_cast<const std::uint8_t*>(code) / 255.0F;
  case texel_format::u16: return *static_cast<const std::uint16_t*>(code) / 65535.0F;
  case texel_format::s8: return std::max(-1.0F, *static_cast<const std::int8_t*>(code) / 127.0F);
  case texel_format::s16: return std::max(-1.0F, *static_cast<const std::int16_t*>(code) / 32767.0F);
  case texel_format::f16: return *static_cast<const _Float16*>(code);
  default: return *static_cast<const float*>(code);
    // clang-format on
  }
}

/// -1 for the border.
long addressed(long position, long length, texture_address mode) {
  const long phase = (position % (2 * length) + 2 * length) % (2 * length);
  switch (mode) {
    // clang-format off
  case texture_address::wrap: return phase % length;
  case texture_address::mirror: return std::min(phase, 2 * length - 1 - phase);
  case texture_address::clamp: return std::clamp(position, 0L, length - 1);
  default: return position < length ? std::max(position, -1L) : -1;
    // clang-format on
  }
}

} // namespace

texture* texture::make(const hcamp::detail::cuda::texture_memory& texels,
                       const hcamp::detail::cuda::texture_sampler& sampler) {
  const bool is_allowed = reinterpret_cast<word>(texels.texels) % 256 == 0 &&
                          texels.pitch % 32 == 0 && texels.channels != 3;
  return is_allowed ? new texture(texels, sampler) : nullptr;
}

float texture::channel_at(long x, long y, unsigned channel, const global_memory& memory) const {
  x = addressed(x, texels_.width, sampler_.address[0]);
  y = addressed(y, texels_.height, sampler_.address[1]);
  if (x < 0 || y < 0)
    return sampler_.border[channel];
  const unsigned bytes = bytes_of_channel(texels_.format);
  const std::byte* const code =
      texels_.texels + y * texels_.pitch + (x * texels_.channels + channel) * bytes;
  if (memory.type_at(reinterpret_cast<word>(code), bytes) != memory_type::device)
    throw fault("a texture lies outside the GPU's memory");
  return decoded(texels_.format, code);
}

std::array<float, 4> texture::sample(float x, float y, const global_memory& memory) const {
  const auto in_256ths = [&](double coordinate, std::size_t length) {
    const double place = std::isnan(coordinate) ? 0 : std::clamp(coordinate, -1e6, 1e6) * length;
    return std::lround(
        256 * (sampler_.filter == texture_filter::linear ? place - 0.5 : std::floor(place)));
  };
  const long column = in_256ths(x, texels_.width), row = in_256ths(y, texels_.height);
  std::array<float, 4> sums{};
  for (const int down : {0, 1})
    for (const int right : {0, 1}) {
      const long weight = (right != 0 ? column & 255 : 256 - (column & 255)) *
                          (down != 0 ? row & 255 : 256 - (row & 255));
      for (unsigned channel = 0; weight != 0 && channel < texels_.channels; ++channel)
        sums[channel] += weight / 65536.0F *
                         channel_at((column >> 8) + right, (row >> 8) + down, channel, memory);
    }
  return sums;
}

} // namespace ptx
