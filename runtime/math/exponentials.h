/// \file
/// The exponential and hyperbolic functions.
#pragma once

#include "math/series.h"
#include "math/twofold.h"

#include <cmath>

namespace hcamp::detail::math {

/// Up to this size of x, exp(x) is a normal number.
template <class V> V largest_moderate() { return either<V>(87, 708); }
/// Below this, exp(x) rounds to 0.
template <class V> V vanishing() { return either<V>(-104.5, -746); }

/// 2^power * (1 + excess).
template <class V> struct exponential {
  V rounded() const { return scaled(1 + excess.rounded(), power); }

  whole_number<V> power;
  twofold<V> excess;
};

/// exp(r) - 1, for r up to ln(2) / 2 in size.
template <class V> twofold<V> small_expm1(twofold<V> r) {
  return {r.high, multiply_add(r.high * r.high, polynomial(series<real<V>>::exp, r.high),
                               multiply_add(r.low, r.high, r.low))};
}

template <class V> exponential<V> moderate_exp(twofold<V> x) {
  const whole_number<V> power = nearest_whole(x.high, log2_e.high);
  const twofold<V> unit = ln_2.shortened<V>();
  return {power, small_expm1(ordered_sum(multiply_add(-power.value, unit.high, x.high),
                                         multiply_add(-power.value, unit.low, x.low)))};
}

template <class V> twofold<V> moderate_expm1(V x) {
  const exponential<V> parts = moderate_exp<V>({x});
  const V scale = scaled(all<V>(1), parts.power);
  const twofold<V> whole = exact_sum(scale, all<V>(-1));
  const twofold<V> sum = ordered_sum(whole.high, scale * parts.excess.high);
  return {sum.high, multiply_add(scale, parts.excess.low, sum.low + whole.low)};
}

/// Completes a function of `x` that is exp(`natural`), and whose moderate values are given.
template <class V, class Scalar> V beyond_moderate(V result, V natural, Scalar scalar, V x) {
  const mask<V> vanishes = natural < vanishing<V>();
  return where((magnitude(natural) < largest_moderate<V>()) | vanishes, vanishes ? V() : result,
               scalar, x);
}

template <class V> V exp(V x) {
  return beyond_moderate(moderate_exp<V>({x}).rounded(), x, [](auto a) { return std::exp(a); }, x);
}

template <class V> V exp2(V x) {
  const whole_number<V> power = nearest_whole(x, 1);
  const exponential<V> parts{power, small_expm1(ln_2.in_full<V>() * (x - power.value))};
  return beyond_moderate(
      parts.rounded(), x * all<V>(ln_2.high), [](auto a) { return std::exp2(a); }, x);
}

template <class V> V exp10(V x) {
  const twofold<V> natural = ln_10.in_full<V>() * x;
  return beyond_moderate(
      moderate_exp(natural).rounded(), natural.high, [](long double a) { return exp10l(a); }, x);
}

template <class V> V expm1(V x) {
  const V result = moderate_expm1(at_least(x, all<V>(-40))).rounded();
  return where(
      x < largest_moderate<V>(), x == 0 ? x : result, [](auto a) { return std::expm1(a); }, x);
}

template <class V> V sinh(V x) {
  const V size = magnitude(x);
  const twofold<V> grown = normalised(moderate_expm1(size));
  const V result = (grown.high + (grown.low + grown.high / (grown.high + 1))) / 2;
  return where(
      size < largest_moderate<V>(), flipped(result, sign_of(x)),
      [](auto a) { return std::sinh(a); }, x);
}

template <class V> V cosh(V x) {
  const V size = magnitude(x);
  const V grown = moderate_exp<V>({size}).rounded();
  return where(
      size < largest_moderate<V>(), (grown + 1 / grown) / 2,
      [](long double a) { return std::cosh(a); }, x);
}

template <class V> V tanh(V x) {
  const twofold<V> grown = normalised(moderate_expm1(2 * at_most(magnitude(x), either<V>(10, 20))));
  const twofold<V> sum = exact_sum(grown.high, all<V>(2));
  return flipped((grown / twofold<V>{sum.high, sum.low + grown.low}).rounded(), sign_of(x));
}

} // namespace hcamp::detail::math
