/// \file
/// Filtering and gathering, by Direct3D's rules: texel i of n has its centre at (i + 0.5) / n.
#pragma once

#include <hcamp/amp/graphics/sampler.h>
#include <hcamp/amp/graphics/texel_format.h>
#include <hcamp/amp/graphics/texture_storage.h>
#include <hcamp/core/detail/primitives.h>

namespace hcamp {
namespace detail {

/// A place along one axis, or along several, after the address mode has had its say.
struct tap {
  int position; ///< Always within the texture.
  bool is_border;
};

/// The texels around a coordinate on one axis. A point filter uses only `low`.
struct axis_taps {
  tap low;
  tap high;
  float weight; ///< Of `high`.

  HCAMP_AMP axis_taps(float coordinate, int length, Concurrency::graphics::address_mode mode,
                      bool is_linear) {
    using namespace Concurrency::graphics;
    if (mode == address_wrap)
      coordinate -= __builtin_floorf(coordinate);
    else if (mode == address_mirror)
      coordinate -= 2 * __builtin_floorf(coordinate / 2);
    // The bounds keep infinities and NaN from the conversion to int.
    const float place = detail::clamped(
        coordinate * static_cast<float>(length) - (is_linear ? 0.5F : 0.0F), -2.0F, 2147483520.0F);
    const float whole = __builtin_floorf(place);
    low = resolve(static_cast<int>(whole), length, mode);
    high = resolve(static_cast<int>(whole) + 1, length, mode);
    weight = place - whole;
  }

private:
  HCAMP_AMP static tap resolve(int position, int length, Concurrency::graphics::address_mode mode) {
    using namespace Concurrency::graphics;
    const bool is_outside = position < 0 || position >= length;
    if (mode == address_wrap && is_outside)
      position += position < 0 ? length : -length;
    else if (mode == address_mirror && position >= length)
      position = length - 1 - (position - length);
    return {detail::clamped(position, 0, length - 1), mode == address_border && is_outside};
  }
};

template <class T, int N, class = dimensions_of<texel_traits<T>::channels>> struct sampling;

/// One request to a view of a texture of T.
template <class T, int N, int... C> struct sampling<T, N, dimensions<C...>> {
  using floats = typename Concurrency::graphics::short_vector<float, sizeof...(C)>::type;

  const void* texels;
  texture_shape<N> shape;
  const Concurrency::graphics::sampler& settings;
  const typename Concurrency::graphics::short_vector<float, N>::type& coordinates;

  template <class Format> HCAMP_AMP T filtered(float level_of_detail) const {
    // The test lets the usual constant of 0 leave no trace of the other levels.
    const float wanted = level_of_detail > 0 ? detail::clamped(level_of_detail, 0.0F,
                                                               static_cast<float>(shape.levels - 1))
                                             : 0.0F;
    const int finer = static_cast<int>(wanted);
    const float weight = wanted - static_cast<float>(finer);
    if (settings.get_filter_mode() == Concurrency::graphics::filter_point)
      return T(nearest<Format>(shape.level(weight < 0.5F ? finer : finer + 1), {}, leading<0>()));

    mipmap_level<N> level = shape.level(finer);
    floats result = floats();
    // A loop, so that the kernel holds the code of a level once.
#pragma nounroll
    for (int pass = 0; pass < (weight > 0 ? 2 : 1); ++pass) {
      const floats value = blended<Format>(level, {}, leading<0>());
      result = pass == 0 ? value : between(result, value, weight);
      level = level.next(dimensions_of<N>());
    }
    return T(result);
  }

  /// A texture unit has no use for dense memory of rank 3, or for texels of three channels.
  HCAMP_AMP T offered_to_hardware(const T& computed, float level_of_detail) const {
    using traits = texel_traits<T>;
    if (N == 3 || traits::channels == 3)
      return computed;
    const Concurrency::graphics::float_4 border = settings.get_border_color();
    const unsigned long texture =
        __hcamp_texture(texels, shape.extent.at[N - 1], N == 1 ? 1 : shape.extent.at[0],
                        traits::channels, shape.bits, traits::is_normalized,
                        !std::is_same<typename traits::scalar, Concurrency::graphics::unorm>::value,
                        settings.get_filter_mode(), settings.get_address_mode(), border.x, border.y,
                        border.z, border.w);
    const floats channels(
        __hcamp_sample(detail::channel<C>(computed), texture, detail::channel<0>(coordinates),
                       N == 1 ? 0.5F : detail::channel<1>(coordinates), level_of_detail, C)...);
    // A constructor would clamp them again.
    return __builtin_bit_cast(T, channels);
  }

  /// Counterclockwise from the lower left, with rows running down.
  template <class Format, int Channel> HCAMP_AMP Concurrency::graphics::float_4 gathered() const {
    const mipmap_level<N> level = shape.level(0);
    const axis_taps rows = taps<0>(level, true);
    const axis_taps columns = taps<1>(level, true);
    return {corner<Format, Channel>(level, rows.high, columns.low),
            corner<Format, Channel>(level, rows.high, columns.high),
            corner<Format, Channel>(level, rows.low, columns.high),
            corner<Format, Channel>(level, rows.low, columns.low)};
  }

private:
  /// The coordinate x belongs to the last dimension.
  template <int Axis> HCAMP_AMP axis_taps taps(const mipmap_level<N>& level, bool is_linear) const {
    return {detail::channel<N - 1 - Axis>(coordinates), level.extent.at[Axis],
            settings.get_address_mode(), is_linear};
  }

  template <int Axis>
  HCAMP_AMP static tap refined(const mipmap_level<N>& level, const tap& outer, const tap& inner) {
    return {outer.position * level.extent.at[Axis] + inner.position,
            outer.is_border || inner.is_border};
  }

  /// Channel by channel, since the operators of vectors would not fuse the product with the sum.
  HCAMP_AMP static floats between(const floats& from, const floats& to, float weight) {
    return floats((detail::channel<C>(from) +
                   (detail::channel<C>(to) - detail::channel<C>(from)) * weight)...);
  }

  template <class Format> HCAMP_AMP floats fetch(const mipmap_level<N>& level, tap place) const {
    const T texel = Format::load(texels, level.first + place.position);
    const T border(detail::channel<C>(settings.get_border_color())...);
    return floats((place.is_border ? detail::channel<C>(border) : detail::channel<C>(texel))...);
  }

  template <class Format, int Channel>
  HCAMP_AMP float corner(const mipmap_level<N>& level, const tap& row, const tap& column) const {
    return detail::channel<Channel>(fetch<Format>(level, refined<1>(level, row, column)));
  }

  // Each filter settles one axis at a time; `place` is its choice on the axes before.

  template <class Format, int Axis>
  HCAMP_AMP floats nearest(const mipmap_level<N>& level, tap place, leading<Axis>) const {
    return nearest<Format>(level, refined<Axis>(level, place, taps<Axis>(level, false).low),
                           leading<Axis + 1>());
  }
  template <class Format>
  HCAMP_AMP floats nearest(const mipmap_level<N>& level, tap place, leading<N>) const {
    return fetch<Format>(level, place);
  }

  template <class Format, int Axis>
  HCAMP_AMP floats blended(const mipmap_level<N>& level, tap place, leading<Axis>) const {
    const axis_taps axis = taps<Axis>(level, true);
    return between(
        blended<Format>(level, refined<Axis>(level, place, axis.low), leading<Axis + 1>()),
        blended<Format>(level, refined<Axis>(level, place, axis.high), leading<Axis + 1>()),
        axis.weight);
  }
  template <class Format>
  HCAMP_AMP floats blended(const mipmap_level<N>& level, tap place, leading<N>) const {
    return fetch<Format>(level, place);
  }
};

template <class T, int N> struct texel_sample {
  using result = T;
  sampling<T, N> request;
  float level_of_detail;

  template <class Format> HCAMP_AMP T run() const {
    return request.template filtered<Format>(level_of_detail);
  }
};

template <class T, int N, int Channel> struct texel_gather {
  using result = Concurrency::graphics::float_4;
  sampling<T, N> request;

  template <class Format> HCAMP_AMP result run() const {
    return request.template gathered<Format, Channel>();
  }
};

} // namespace detail
} // namespace hcamp
