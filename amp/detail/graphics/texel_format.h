/// \file
/// How a texel of type T lies in memory with 8, 16, 32 or 64 bits for each scalar.
#pragma once

#include <amp_short_vectors.h>

#include <cstdint>
#include <limits>

namespace hcamp {
namespace detail {

template <class T> struct texel_traits {
  using scalar = typename Concurrency::graphics::short_vector_traits<T>::value_type;
  static constexpr int channels = Concurrency::graphics::short_vector_traits<T>::size;
  static constexpr bool is_normalized = detail::is_normalized<scalar>::value;
  static constexpr bool is_double = std::is_same<scalar, double>::value;
  static constexpr bool can_be_filtered = std::is_same<built_in<scalar>, float>::value;
  /// Direct3D lets one kernel both read and write only textures of int, uint and float.
  static constexpr bool is_single_word = channels == 1 && !is_normalized && !is_double;
  static constexpr int natural_bits = 8 * sizeof(scalar);

  HCAMP_CPU_AMP static constexpr bool allows(unsigned bits) {
    return bits == natural_bits ? !is_normalized
                                : channels != 3 && !is_double &&
                                      (bits == 16 || (bits == 8 && !std::is_same<scalar, float>()));
  }
};

/// A channel of a scalar or a short vector. Those that it lacks are 0, except alpha, which is 1.
template <int C, class T, only_if<(C >= texel_traits<T>::channels)> = 0>
HCAMP_AMP built_in<typename texel_traits<T>::scalar> channel(const T&) {
  return C == 3;
}
template <int C, class T, only_if<C == 0 && texel_traits<T>::channels == 1> = 0>
HCAMP_AMP built_in<T> channel(const T& texel) {
  return texel;
}
template <int C, class T, int N, only_if<(C < N)> = 0>
HCAMP_AMP built_in<T> channel(const Concurrency::graphics::short_vector_of<T, N>& texel) {
  return texel.at(component<C>());
}

template <int Bits>
using unsigned_of = typename std::conditional<
    Bits <= 16, typename std::conditional<Bits == 8, std::uint8_t, std::uint16_t>::type,
    typename std::conditional<Bits == 32, std::uint32_t, std::uint64_t>::type>::type;

/// Converts between a scalar and a Code of fewer bits. Integers saturate.
template <class Scalar, class Code> struct narrow_scalar {
  using stored = typename std::conditional<std::is_signed<Scalar>::value,
                                           typename std::make_signed<Code>::type, Code>::type;
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number.
  static constexpr Scalar least = std::numeric_limits<stored>::min();
  static constexpr Scalar most = std::numeric_limits<stored>::max();

  HCAMP_AMP static Scalar decode(Code code) { return static_cast<stored>(code); }
  HCAMP_AMP static Code encode(Scalar value) {
    return static_cast<Code>(detail::clamped(value, least, most));
  }
};

template <> struct narrow_scalar<float, std::uint16_t> {
  HCAMP_AMP static float decode(std::uint16_t code) { return __builtin_bit_cast(_Float16, code); }
  HCAMP_AMP static std::uint16_t encode(float value) {
    return __builtin_bit_cast(std::uint16_t, static_cast<_Float16>(value));
  }
};

/// The largest code stands for 1. A norm's two smallest codes both stand for -1.
template <class Integer, class Code> struct fixed_point {
  using integers = narrow_scalar<Integer, Code>;

  HCAMP_AMP static float decode(Code code) {
    return static_cast<float>(static_cast<int>(integers::decode(code))) / integers::most;
  }
  HCAMP_AMP static Code encode(float value) {
    return static_cast<Code>(static_cast<int>(
        value * integers::most + (std::is_signed<Integer>::value && value < 0 ? -0.5F : 0.5F)));
  }
};

template <class Code>
struct narrow_scalar<Concurrency::graphics::norm, Code> : fixed_point<int, Code> {};
template <class Code>
struct narrow_scalar<Concurrency::graphics::unorm, Code> : fixed_point<unsigned, Code> {};

template <class T, int Bits, bool IsNarrow = (Bits < 32),
          class = dimensions_of<texel_traits<T>::channels>>
struct texel_format;

/// One access moves all the channels.
template <class T, int Bits, int... C> struct texel_format<T, Bits, true, dimensions<C...>> {
  using code = unsigned_of<Bits>;
  using word = unsigned_of<Bits * sizeof...(C)>;
  using scalars = narrow_scalar<typename texel_traits<T>::scalar, code>;

  HCAMP_AMP static T load(const void* texels, int position) {
    const word codes = static_cast<const word*>(texels)[position];
    return T(scalars::decode(static_cast<code>(codes >> C * Bits))...);
  }

  HCAMP_AMP static void store(void* texels, int position, const T& texel) {
    word codes = 0;
    const word steps[] = {codes |= static_cast<word>(scalars::encode(detail::channel<C>(texel)))
                                   << C * Bits...};
    static_cast<word*>(texels)[position] = steps[sizeof...(C) - 1];
  }
};

template <class T, int Bits, int... C> struct texel_format<T, Bits, false, dimensions<C...>> {
  HCAMP_AMP static T load(const void* texels, int position) {
    return T(detail::channel<C>(static_cast<const T*>(texels)[position])...);
  }

  HCAMP_AMP static void store(void* texels, int position, const T& texel) {
    static_cast<T*>(texels)[position] = T(detail::channel<C>(texel)...);
  }
};

/// Calls `action.run<Format>()` with the format of T that has `bits`, which T must allow.
template <class T, int Bits = texel_traits<T>::natural_bits,
          bool IsAllowed = texel_traits<T>::allows(Bits),
          bool IsLast = !texel_traits<T>::allows(Bits / 2)>
struct format_choice {
  template <class Action>
  HCAMP_AMP static typename Action::result apply(int bits, const Action& action) {
    return bits == Bits ? action.template run<texel_format<T, Bits>>()
                        : format_choice<T, Bits / 2>::apply(bits, action);
  }
};

template <class T, int Bits>
struct format_choice<T, Bits, false, false> : format_choice<T, Bits / 2> {};

template <class T, int Bits> struct format_choice<T, Bits, true, true> {
  template <class Action>
  HCAMP_AMP static typename Action::result apply(int, const Action& action) {
    return action.template run<texel_format<T, Bits>>();
  }
};

} // namespace detail
} // namespace hcamp
