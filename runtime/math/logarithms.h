/// \file
/// The logarithms and the inverse hyperbolic functions.
#pragma once

#include "math/series.h"
#include "math/twofold.h"

#include <cmath>
#include <numbers>

namespace hcamp::detail::math {

/// A positive normal number as 2^power * (1 + fraction), with 1 + fraction from sqrt(1/2) to
/// sqrt(2).
template <class V> struct factored {
  explicit factored(V x) {
    const words<V> one = bits(all<V>(1));
    const words<V> biased =
        (bits(x) + (one - bits(all<V>(std::numbers::sqrt2 / 2)))) >> mantissa_bits<V>;
    // The lowest bits of this number count in ones.
    const V carrier = either<V>(0x1p23, 0x1p52);
    power = from_bits<V>(bits(carrier) | biased) - (carrier + (limits<V>::max_exponent - 1));
    fraction = from_bits<V>(bits(x) + one - (biased << mantissa_bits<V>)) - 1;
  }

  V power;
  V fraction;
};

/// log(1 + f) is 2 atanh(s) for s = f / (2 + f), and 2 s is f - f s. So the rounding of s only
/// touches terms of the third order.
template <class V> twofold<V> small_log1p(V f) {
  const V s = f / (2 + f);
  const V square = s * s;
  const twofold<V> second = exact_product(f / 2, f);
  const twofold<V> sum = ordered_sum(f, -second.high);
  const V rest = multiply_add(square, polynomial(series<real<V>>::log, square), second.high);
  return {sum.high, multiply_add(s, rest, sum.low - second.low)};
}

/// `power * unit + rest`, where `rest` is smaller than `unit`.
template <class V> twofold<V> plus_multiple(twofold<V> rest, V power, twofold<V> unit) {
  const twofold<V> sum = ordered_sum(power * unit.high, rest.high);
  return {sum.high, sum.low + multiply_add(power, unit.low, rest.low)};
}

/// For 1 + x positive and normal.
template <class V> V finite_log1p(twofold<V> x) {
  const twofold<V> sum = exact_sum(all<V>(1), x.high);
  const factored<V> parts(sum.high);
  const mask<V> is_small = parts.power == 0;
  twofold<V> rest = small_log1p(is_small ? x.high : parts.fraction);
  rest.low += (is_small ? x.low : x.low + sum.low) / sum.high;
  return plus_multiple(rest, parts.power, ln_2.shortened<V>()).rounded();
}

template <class V> V log(V x) {
  const factored<V> parts(x);
  const twofold<V> result =
      plus_multiple(small_log1p(parts.fraction), parts.power, ln_2.shortened<V>());
  return where(is_positive_normal(x), result.rounded(), [](auto a) { return std::log(a); }, x);
}

template <class V> V log2(V x) {
  const factored<V> parts(x);
  const twofold<V> result =
      plus_multiple(small_log1p(parts.fraction) * log2_e.in_full<V>(), parts.power, {all<V>(1)});
  return where(is_positive_normal(x), result.rounded(), [](auto a) { return std::log2(a); }, x);
}

template <class V> V log10(V x) {
  const factored<V> parts(x);
  const twofold<V> result = plus_multiple(small_log1p(parts.fraction) * log10_e.in_full<V>(),
                                          parts.power, log10_2.shortened<V>());
  return where(
      is_positive_normal(x), result.rounded(), [](long double a) { return std::log10(a); }, x);
}

template <class V> V log1p(V x) {
  return where(
      is_positive_normal(1 + x), x == 0 ? x : finite_log1p<V>({x}),
      [](auto a) { return std::log1p(a); }, x);
}

/// Up to here, a square is finite.
template <class V> V largest_to_square() { return either<V>(0x1p63, 0x1p511); }

template <class V> V asinh(V x) {
  const V size = magnitude(x);
  const V rest = size * size / (1 + root(multiply_add(size, size, all<V>(1))));
  return where(
      size < largest_to_square<V>(), flipped(finite_log1p(exact_sum(size, rest)), sign_of(x)),
      [](auto a) { return std::asinh(a); }, x);
}

template <class V> V acosh(V x) {
  const V excess = x - 1;
  return where((x >= 1) & (x < largest_to_square<V>()),
               finite_log1p(ordered_sum(root(multiply_add(excess, excess, 2 * excess)), excess)),
               [](auto a) { return std::acosh(a); }, x);
}

template <class V> V atanh(V x) {
  const V size = magnitude(x);
  const V result = finite_log1p(exact_sum(2 * size, 2 * size * size / (1 - size))) / 2;
  return where(size < 1, flipped(result, sign_of(x)), [](auto a) { return std::atanh(a); }, x);
}

} // namespace hcamp::detail::math
