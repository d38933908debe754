/// \file
/// sinpi, cospi and tanpi. They call no library, so every target vectorises them.
#pragma once

#include <hcamp/core/detail/restrictions.h>

namespace hcamp {
namespace detail {
namespace formulas {

/// c0 + c1 * x + c2 * x * x + ...
template <class Real> HCAMP_CPU_AMP Real polynomial(Real, double c0) {
  return static_cast<Real>(c0);
}

template <class Real, class... Rest>
HCAMP_CPU_AMP Real polynomial(Real x, double c0, Rest... rest) {
  return static_cast<Real>(c0) + x * formulas::polynomial(x, rest...);
}

/// x less the nearest even integer: exact, and between -1 and 1.
template <class Real> HCAMP_CPU_AMP Real half_turns(Real x) {
  return x - 2 * __builtin_elementwise_rint(x / 2);
}

/// A rounded value, and what the rounding left out.
template <class Real> struct extended {
  Real value;
  Real error;
};

template <class Real> HCAMP_CPU_AMP extended<Real> extended_sum(Real larger, Real smaller) {
  const Real sum = larger + smaller;
  return {sum, smaller - (sum - larger)};
}

/// The magnitudes of the sine and the cosine of pi times x.
template <class Real> struct circle_point {
  HCAMP_CPU_AMP explicit circle_point(Real x) : turns(half_turns(x)) {
    const Real size = __builtin_elementwise_abs(turns);
    const Real quadrant = size > Real(0.5) ? 1 - size : size;
    const bool is_steep = quadrant > Real(0.25);
    const Real octant = is_steep ? Real(0.5) - quadrant : quadrant;
    const extended<Real> small = sine_series(octant);
    const extended<Real> large = cosine_series(octant);
    sine = {is_steep ? large.value : small.value, is_steep ? large.error : small.error};
    cosine = {is_steep ? small.value : large.value, is_steep ? small.error : large.error};
  }

  HCAMP_CPU_AMP Real sine_sign(Real x) const { return sine.value == 0 ? x : turns; }
  HCAMP_CPU_AMP Real cosine_sign() const { return Real(0.5) - __builtin_elementwise_abs(turns); }

  // Taylor series, for x up to 1/4.

  HCAMP_CPU_AMP static extended<Real> sine_series(Real x) {
    constexpr Real pi = static_cast<Real>(3.141592653589793);
    constexpr double rest_of_pi = (3.141592653589793 - pi) + 1.2246467991473532e-16;
    const Real leading = pi * x;
    const Real rest =
        polynomial(x * x, rest_of_pi, -5.16771278004997, 2.5501640398773455, -0.5992645293207921,
                   0.08214588661112823, -7.37043094571435e-3, 4.6630280576761255e-4,
                   -2.1915353447830217e-5, 7.952054001475513e-7);
    return extended_sum(leading, __builtin_elementwise_fma(pi, x, -leading) + x * rest);
  }

  HCAMP_CPU_AMP static extended<Real> cosine_series(Real x) {
    const Real square = x * x;
    const Real rest = polynomial(
        square, -4.934802200544679, 4.0587121264167685, -1.3352627688545895, 0.2353306303588932,
        -0.02580689139001406, 1.9295743094039231e-3, -1.046381049248457e-4, 4.303069587032947e-6);
    return extended_sum(Real(1), square * rest);
  }

  Real turns;
  extended<Real> sine;
  extended<Real> cosine;
};

template <class Real> HCAMP_CPU_AMP Real sinpi(Real x) {
  const circle_point<Real> point(x);
  return __builtin_elementwise_copysign(point.sine.value, point.sine_sign(x));
}

template <class Real> HCAMP_CPU_AMP Real cospi(Real x) {
  const circle_point<Real> point(x);
  return __builtin_elementwise_copysign(point.cosine.value, point.cosine_sign());
}

template <class Real> HCAMP_CPU_AMP Real tanpi(Real x) {
  const circle_point<Real> point(x);
  const Real ratio = point.sine.value / point.cosine.value;
  const Real remainder = __builtin_elementwise_fma(-ratio, point.cosine.value, point.sine.value) +
                         (point.sine.error - ratio * point.cosine.error);
  const Real size = point.cosine.value == 0 ? ratio : ratio + remainder / point.cosine.value;
  return __builtin_elementwise_copysign(size, point.sine_sign(x) * point.cosine_sign());
}

} // namespace formulas
} // namespace detail
} // namespace hcamp
