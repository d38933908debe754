/// \file
/// The trigonometric functions and their inverses.
#pragma once

#include "math/series.h"
#include "math/twofold.h"

#include <cmath>

namespace hcamp::detail::math {

/// The sine and the cosine of what an angle has beyond its nearest whole quarter turn.
template <class V> struct reduced_angle {
  explicit reduced_angle(V x) : is_covered(magnitude(x) < either<V>(0x1p16, 0x1p26)) {
    const whole_number<V> count = nearest_whole(magnitude(x), 1 / half_pi.high);
    quarters = count.low_bits;
    const twofold<V> unit = half_pi.in_full<V>();
    const twofold<V> second = exact_product(count.value, unit.low);
    const twofold<V> r = ordered_sum(residue(magnitude(x), count.value, unit.high), -second.high);
    evaluate({r.high, multiply_add(-count.value, half_pi.third_part<V>(), r.low - second.low)});
  }

  /// `rest` is at most an eighth of a turn in size.
  reduced_angle(words<V> whole, twofold<V> rest) : is_covered(~mask<V>()), quarters(whole) {
    evaluate(rest);
  }

  void evaluate(twofold<V> r) {
    const V square = r.high * r.high;
    cosine = ordered_sum(all<V>(1), square / -2);
    sine = {r.high, multiply_add(square * r.high, polynomial(series<real<V>>::sin, square),
                                 r.low * cosine.high)};
    cosine.low +=
        multiply_add(square * square, polynomial(series<real<V>>::cos, square), -r.low * r.high);
  }

  /// Of the angle's size, and some quarter turns more.
  V sine_after(word<V> more) const {
    const words<V> turned = quarters + more;
    return flipped((turned & 1) == 0 ? sine.rounded() : cosine.rounded(),
                   turned >> 1 << sign_position<V>);
  }

  /// Of the angle's size.
  V tangent() const {
    const auto pick = [is_even = (quarters & 1) == 0](twofold<V> even, twofold<V> odd) {
      return twofold<V>{is_even ? even.high : odd.high, is_even ? even.low : odd.low};
    };
    const twofold<V> ratio = pick(sine, cosine) / normalised(pick(cosine, sine));
    return flipped(ratio.rounded(), quarters << sign_position<V>);
  }

  mask<V> is_covered;
  words<V> quarters;
  twofold<V> sine;
  twofold<V> cosine;
};

template <class V> V sin(V x) {
  const reduced_angle<V> angle(x);
  return where(
      angle.is_covered, flipped(angle.sine_after(0), sign_of(x)),
      [](auto a) { return std::sin(a); }, x);
}

template <class V> V cos(V x) {
  const reduced_angle<V> angle(x);
  return where(angle.is_covered, angle.sine_after(1), [](auto a) { return std::cos(a); }, x);
}

template <class V> V tan(V x) {
  const reduced_angle<V> angle(x);
  return where(
      angle.is_covered, flipped(angle.tangent(), sign_of(x)), [](auto a) { return std::tan(a); },
      x);
}

/// `eighths` of a turn plus `t + t * rest`, which is smaller unless `eighths` is 0.
template <class V> V past_eighths(V eighths, V t, V rest) {
  const twofold<V> unit = quarter_pi.shortened<V>();
  const twofold<V> sum = ordered_sum(eighths * unit.high, t);
  return sum.high + multiply_add(t, rest, multiply_add(eighths, unit.low, sum.low));
}

/// With h = sqrt((1 - |x|) / 2), acos(|x|) is 2 asin(h).
template <class V> struct arc {
  explicit arc(V x) : is_steep(magnitude(x) > all<V>(0.5)) {
    const V square = is_steep ? (1 - magnitude(x)) / 2 : x * x;
    t = is_steep ? 2 * root(square) : magnitude(x);
    rest = square * polynomial(series<real<V>>::asin, square);
  }

  mask<V> is_steep; ///< Whether `t + t * rest` is acos(|x|) rather than asin(|x|).
  V t;
  V rest;
};

template <class V> V asin(V x) {
  const arc<V> a(x);
  return flipped(past_eighths(a.is_steep ? all<V>(2) : V(), a.is_steep ? -a.t : a.t, a.rest),
                 sign_of(x));
}

template <class V> V acos(V x) {
  const arc<V> a(x);
  return past_eighths(a.is_steep ? (x < 0 ? all<V>(4) : V()) : all<V>(2),
                      flipped(a.is_steep ? a.t : -a.t, sign_of(x)), a.rest);
}

/// The angle of (x, y) for an x that is not negative, from the nearest axis or diagonal.
template <class V> struct slope {
  slope(V y, V x) {
    const V run = magnitude(x), rise = magnitude(y);
    const mask<V> is_flat = 2 * rise <= run, is_steep = 2 * run < rise;
    eighths = is_flat ? V() : is_steep ? all<V>(2) : all<V>(1);
    t = (is_flat    ? rise
         : is_steep ? -run
                    : rise - run) /
        (is_flat    ? run
         : is_steep ? rise
                    : rise + run);
    rest = t * t * polynomial(series<real<V>>::atan, t * t);
  }

  V eighths;
  V t;
  V rest;
};

template <class V> V atan(V x) {
  const slope<V> s(x, all<V>(1));
  return flipped(past_eighths(s.eighths, s.t, s.rest), sign_of(x));
}

template <class V> V atan2(V y, V x) {
  const slope<V> s(y, x);
  const V angle =
      past_eighths(sign_of(x) == 0 ? s.eighths : 4 - s.eighths, flipped(s.t, sign_of(x)), s.rest);
  return where(
      is_positive_normal(2 * (magnitude(x) + magnitude(y))), flipped(angle, sign_of(y)),
      [](auto a, auto b) { return std::atan2(a, b); }, y, x);
}

} // namespace hcamp::detail::math
