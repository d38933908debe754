/// \file
/// Powers and roots.
#pragma once

#include "math/exponentials.h"
#include "math/logarithms.h"

namespace hcamp::detail::math {

/// With about 11 more bits than V has, since `pow` magnifies the error as much.
template <class V> twofold<V> long_log(V x) {
  const factored<V> parts(x);
  const twofold<V> s =
      normalised(twofold<V>{parts.fraction} / ordered_sum(all<V>(2), parts.fraction));
  const twofold<V> square = s * s;
  const twofold<V> first = two_thirds.in_full<V>();
  const V rest = polynomial(series<real<V>>::long_log, square.high);
  const twofold<V> odd_terms =
      square * s * ordered_sum(first.high, multiply_add(square.rounded(), rest, first.low));
  const twofold<V> sum = ordered_sum(2 * s.high, odd_terms.high);
  return normalised(plus_multiple<V>({sum.high, sum.low + (2 * s.low + odd_terms.low)}, parts.power,
                                     ln_2.shortened<V>()));
}

template <class V> V pow(V x, V y) {
  const V size = magnitude(x);
  const twofold<V> natural = long_log(size) * y;
  const whole_number<V> whole = nearest_whole(y, 1);
  const mask<V> has_sign =
      (sign_of(x) == 0) | ((whole.value == y) & (magnitude(y) < either<V>(0x1p22, 0x1p51)));
  const mask<V> is_normal = is_positive_normal(size);
  const mask<V> vanishes = (is_normal & (natural.high < vanishing<V>())) | ((x == 0) & (y > 0));
  const mask<V> is_moderate = is_normal & (magnitude(natural.high) < largest_moderate<V>()) &
                              (magnitude(y) < largest_to_square<V>());
  const V result = flipped(vanishes ? V() : moderate_exp(natural).rounded(),
                           sign_of(x) & (whole.low_bits << sign_position<V>));
  return where(
      has_sign & (is_moderate | vanishes), result, [](auto a, auto b) { return std::pow(a, b); }, x,
      y);
}

template <class V> V cbrt(V x) {
  const factored<V> parts(magnitude(x));
  const whole_number<V> power = nearest_whole(parts.power, 1.0 / 3);
  const V left_over = parts.power - 3 * power.value;
  const auto with_left_over = [&](V value, double factor) {
    return left_over == 0 ? value : value * (left_over > 0 ? all<V>(factor) : all<V>(1 / factor));
  };
  constexpr double cbrt_2 = 1.2599210498948732;
  const V cube = with_left_over(1 + parts.fraction, 2);
  const V guess = with_left_over(polynomial(series<real<V>>::cbrt, parts.fraction), cbrt_2);
  // One of Newton's steps.
  const twofold<V> square = exact_product(guess, guess);
  const V missing = multiply_add(-square.low, guess, residue(cube, square.high, guess));
  const V result = flipped(scaled(guess + missing / (3 * square.high), power), sign_of(x));
  return where(
      is_positive_normal(magnitude(x)) | (x == 0), x == 0 ? x : result,
      [](long double a) { return std::cbrt(a); }, x);
}

template <class V> V hypot(V x, V y) {
  const V sum = multiply_add(x, x, y * y);
  const mask<V> keeps_digits =
      (sum > limits<V>::min() / limits<V>::epsilon()) & (sum <= limits<V>::max());
  return where(
      keeps_digits | ((x == 0) & (y == 0)), root(sum),
      [](auto a, auto b) { return std::hypot(a, b); }, x, y);
}

} // namespace hcamp::detail::math
