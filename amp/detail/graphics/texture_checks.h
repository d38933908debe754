/// \file
/// What textures, their views and their copies refuse at run time.
#pragma once

#include <hcamp/amp/graphics/texel_format.h>
#include <hcamp/amp/graphics/texture_storage.h>

#include <algorithm>
#include <string>

namespace hcamp {
namespace detail {

template <class T> void check_bits(unsigned bits) {
  if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
    throw_invalid_argument("a texture cannot have %u bits per scalar element; use 8, 16, 32 or 64.",
                           bits);
  if (texel_traits<T>::allows(bits))
    return;
  std::string allowed;
  for (unsigned other = 8; other <= 64; other *= 2)
    if (texel_traits<T>::allows(other))
      allowed += (allowed.empty() ? "" : " or ") + std::to_string(other);
  throw unsupported_feature(("hcamp: a texture of this element type cannot have " +
                             std::to_string(bits) + " bits per scalar element; use " + allowed +
                             ".")
                                .c_str());
}

/// Kernels address a texture with an int. The sum is exact for any texture near that limit.
template <int N> void check_size(const texture_shape<N>& shape, int channels) {
  double bytes = 0;
  for (int level = 0; level < shape.levels; ++level) {
    double level_bytes = channels * shape.bits / 8.0;
    for (const std::int32_t length : shape.extent.at)
      level_bytes *= std::max(length >> level, 1);
    bytes += level_bytes;
  }
  if (bytes > INT32_MAX)
    throw out_of_memory((std::string("hcamp: a texture with the extent ") +
                         components_text<N>(shape.extent).c_str() +
                         " would reach the limit of 2 GiB. Use several textures, or an array.")
                            .c_str());
}

/// No `levels` means all of them.
template <class T, int N>
texture_shape<N> checked_shape(const components<N>& extent, unsigned bits, unsigned levels) {
  if (*std::min_element(extent.at, extent.at + N) < 1)
    throw_invalid_argument("a texture cannot have the extent %s: every length must be at least 1.",
                           components_text<N>(extent).c_str());
  detail::check_bits<T>(bits);
  const unsigned most = 32 - __builtin_clz(*std::max_element(extent.at, extent.at + N));
  if (levels > most)
    throw_invalid_argument(
        "a texture with the extent %s cannot have %u mipmap levels: the most is %u.",
        components_text<N>(extent).c_str(), levels, most);
  const texture_shape<N> shape = {extent, static_cast<int>(bits),
                                  static_cast<int>(levels == 0 ? most : levels)};
  detail::check_size(shape, texel_traits<T>::channels);
  return shape;
}

HCAMP_CPU inline void check_levels(unsigned first, unsigned count, unsigned available) {
  if (count == 0 || first >= available || count > available - first)
    throw_invalid_argument("cannot use %u mipmap level(s) from level %u of a texture that has %u.",
                           count, first, available);
}

HCAMP_AMP inline void check_levels(unsigned, unsigned, unsigned) {}

inline void check_has_texels(const hcamp_buffer* data) {
  if (data == nullptr)
    throw_invalid_argument("this texture holds no data, because it was moved from.");
}

/// `unit` is "bytes" or "elements".
inline void check_host_side(std::int64_t given, std::int64_t needed, const char* unit) {
  if (given < needed)
    throw_invalid_argument("a texture copy needs %" PRId64 " %s on the host, but was given %" PRId64
                           ".",
                           needed, unit, given);
}

template <class T> void check_natural_bits(int bits) {
  static_assert(!texel_traits<T>::is_normalized,
                "a texture of norm or unorm cannot be copied through iterators; pass raw bytes");
  if (bits != texel_traits<T>::natural_bits)
    throw_invalid_argument("a texture with %d bits per scalar element cannot be copied through "
                           "iterators. Pass raw bytes and their number.",
                           bits);
}

inline void check_alike(const std::string& from, const std::string& to, const char* property) {
  if (from != to)
    throw_invalid_argument("cannot copy between textures that differ in %s: %s and %s.", property,
                           from.c_str(), to.c_str());
}

} // namespace detail
} // namespace hcamp
