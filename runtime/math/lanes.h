/// \file
/// Vector registers of `float` or `double`, and the operations on them that functions are made of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <tuple>
#include <type_traits>

namespace hcamp::detail::math {

#if defined(__AVX512F__)
constexpr std::size_t register_bytes = 64;
#elif defined(__AVX2__)
constexpr std::size_t register_bytes = 32;
#else
constexpr std::size_t register_bytes = 16;
#endif

/// For a GPU, a register has one lane, and there is no C library.
#ifdef HCAMP_MATH_FOR_GPU
constexpr bool is_for_gpu = true;
#else
constexpr bool is_for_gpu = false;
#endif

#if defined(__FMA__) || defined(HCAMP_MATH_FOR_GPU)
constexpr bool has_fused_multiply_add = true;
#else
constexpr bool has_fused_multiply_add = false;
#endif

template <class Element>
using lanes[[gnu::vector_size(is_for_gpu ? sizeof(Element) : register_bytes)]] = Element;

// Everything below is a template of a register type V. Each instruction set has its own such types,
// so the linker cannot take one's code for another's.

template <class V> using real = std::remove_cvref_t<decltype(V()[0])>;
template <class V> constexpr bool is_double = std::is_same_v<real<V>, double>;
template <class V> using word = std::conditional_t<is_double<V>, std::uint64_t, std::uint32_t>;
template <class V> using words = lanes<word<V>>;
/// Each lane has all its bits set, or none.
template <class V> using mask = decltype(V() < V());

template <class V> using limits = std::numeric_limits<real<V>>;
template <class V> constexpr int mantissa_bits = limits<V>::digits - 1;
template <class V> constexpr int sign_position = 8 * sizeof(real<V>) - 1;

/// Rounds to the lanes' precision.
template <class V> V all(double value) { return static_cast<real<V>>(value) - V(); }
/// One number for `float`, and another for `double`.
template <class V> V either(double for_float, double for_double) {
  return all<V>(is_double<V> ? for_double : for_float);
}

template <class V> words<V> bits(V x) { return __builtin_bit_cast(words<V>, x); }
template <class V> V from_bits(words<V> x) { return __builtin_bit_cast(V, x); }
template <class Mask> bool any(Mask lanes) { return __builtin_reduce_or(lanes) != 0; }

template <class V> V magnitude(V x) { return __builtin_elementwise_abs(x); }
template <class V> V root(V x) { return __builtin_elementwise_sqrt(x); }
/// A NaN in `x` stays.
template <class V> V at_most(V x, V limit) { return x > limit ? limit : x; }
template <class V> V at_least(V x, V limit) { return x < limit ? limit : x; }

template <class V> words<V> sign_of(V x) { return bits(x) ^ bits(magnitude(x)); }
template <class V> V flipped(V x, words<V> sign) { return from_bits<V>(bits(x) ^ sign); }
template <class V> mask<V> is_positive_normal(V x) {
  return (x >= limits<V>::min()) & (x <= limits<V>::max());
}

/// `a * b + c`, rounded once or twice.
template <class V> V multiply_add(V a, V b, V c) {
  if constexpr (has_fused_multiply_add)
    return __builtin_elementwise_fma(a, b, c);
  else
    return a * b + c;
}

template <class V> struct whole_number {
  V value;
  words<V> low_bits; ///< In two's complement. The upper half has no meaning.
};

/// The whole number that is nearest to `x * factor`, which must be below a quarter of 2^digits.
template <class V> whole_number<V> nearest_whole(V x, double factor) {
  const V rounder = either<V>(0x1.8p23, 0x1.8p52);
  const V rounded = multiply_add(x, all<V>(factor), rounder);
  return {rounded - rounder, bits(rounded)};
}

/// `x * 2^power`, if both that and `x` are normal.
template <class V> V scaled(V x, const whole_number<V>& power) {
  return from_bits<V>(bits(x) + (power.low_bits << mantissa_bits<V>));
}

template <std::size_t First, class V, class Coefficients>
V every_other_term(const Coefficients& coefficients, V square) {
  if constexpr (First + 2 < std::tuple_size_v<Coefficients>)
    return multiply_add(every_other_term<First + 2>(coefficients, square), square,
                        all<V>(coefficients[First]));
  else
    return all<V>(coefficients[First]);
}

/// The even and the odd terms are summed side by side, which halves the time to the result.
template <class V, class Coefficients> V polynomial(const Coefficients& coefficients, V x) {
  const V rest = multiply_add(every_other_term<2>(coefficients, x * x), x,
                              every_other_term<1>(coefficients, x * x));
  return multiply_add(rest, x, all<V>(coefficients[0]));
}

template <class V, class Scalar, class... Arguments>
[[gnu::cold, gnu::noinline]] V lane_by_lane(V result, mask<V> is_done, Scalar scalar,
                                            Arguments... arguments) {
  for (std::size_t lane = 0; lane < sizeof(V) / sizeof(real<V>); ++lane)
    if (is_done[lane] == 0)
      result[lane] = static_cast<real<V>>(scalar(real<V>(arguments[lane])...));
  return result;
}

/// The C library's function takes the rare arguments that a formula does not cover. Only their
/// lanes change, so that a result does not depend on its neighbours. On a GPU they give NaN, and
/// gpu/rare_arguments.h takes over.
template <class V, class Scalar, class... Arguments>
V where(mask<V> is_covered, V result, Scalar otherwise, Arguments... arguments) {
  if constexpr (is_for_gpu)
    return is_covered ? result : all<V>(limits<V>::quiet_NaN());
  else
    return any(~is_covered) ? lane_by_lane(result, is_covered, otherwise, arguments...) : result;
}

} // namespace hcamp::detail::math
