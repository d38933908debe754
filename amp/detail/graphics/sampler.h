/// \file
/// Concurrency::graphics::sampler.
#pragma once

#include <amp_short_vectors.h>

#include <string>

namespace Concurrency {
namespace graphics {

// The values are Direct3D's.

/// The nearest texel of the nearest mipmap level, or a blend of the neighbours in two levels.
enum filter_mode { filter_point = 0, filter_linear = 0x15, filter_unknown = 0x7FFFFFFF };

/// What lies beyond the coordinates 0 and 1.
enum address_mode {
  address_wrap = 1,
  address_mirror = 2,
  address_clamp = 3,
  address_border = 4,
  address_unknown = 0x7FFFFFFF
};

/// How texture_view<const T, N> samples. Made on the host; kernels capture it by value.
class sampler {
public:
  sampler() : sampler(filter_linear) {}
  sampler(graphics::filter_mode filter) : sampler(filter, address_clamp) {}
  sampler(graphics::address_mode address, float_4 border = float_4())
      : sampler(filter_linear, address, border) {}

  sampler(graphics::filter_mode filter, graphics::address_mode address, float_4 border = float_4())
      : filter_(filter), address_(address), border_(border) {
    if (filter != filter_point && filter != filter_linear)
      hcamp::detail::throw_invalid_argument(
          "a sampler cannot have the filter_mode %d; use filter_point or filter_linear.", filter);
    if (address < address_wrap || address > address_border)
      hcamp::detail::throw_invalid_argument(
          "a sampler cannot have the address_mode %d; use address_wrap, address_mirror, "
          "address_clamp or address_border.",
          address);
  }

  HCAMP_CPU_AMP graphics::filter_mode get_filter_mode() const { return filter_; }
  HCAMP_CPU_AMP graphics::address_mode get_address_mode() const { return address_; }
  HCAMP_CPU_AMP float_4 get_border_color() const { return border_; }

  __declspec(property(get = get_filter_mode)) graphics::filter_mode filter_mode;
  __declspec(property(get = get_address_mode)) graphics::address_mode address_mode;
  __declspec(property(get = get_border_color)) float_4 border_color;

private:
  friend hcamp::detail::internals;

  /// For modes that were checked at compile time.
  HCAMP_CPU_AMP sampler(hcamp::detail::internal, graphics::filter_mode filter,
                        graphics::address_mode address)
      : filter_(filter), address_(address) {}

  graphics::filter_mode filter_;
  graphics::address_mode address_;
  float_4 border_;
};

} // namespace graphics
} // namespace Concurrency
