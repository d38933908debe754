/// \file
/// Math functions that not every target's library has, built from those that all have.
#pragma once

#include <hcamp/core/detail/half_turns.h>

namespace hcamp {
namespace detail {
namespace formulas {

template <class Real> HCAMP_CPU_AMP Real modf(Real x, Real* whole) {
  const Real integer = __builtin_elementwise_trunc(x);
  *whole = integer;
  // The comparison covers infinity, whose fraction is 0.
  return __builtin_elementwise_copysign(integer == x ? Real(0) : x - integer, x);
}

HCAMP_CPU_AMP inline float rough_cbrt(float x) { return __builtin_cbrtf(x); }
HCAMP_CPU_AMP inline double rough_cbrt(double x) { return __builtin_cbrt(x); }

// glibc's cube root can be 3 ULP off, so these take one of Newton's steps from it. The step is NaN
// for 0 and infinity.

template <class Real> HCAMP_CPU_AMP Real cbrt(Real x) {
  const Real root = rough_cbrt(x);
  const Real step = (x / (root * root) - root) / 3;
  return __builtin_isnan(step) ? root : root + step;
}

template <class Real> HCAMP_CPU_AMP Real rcbrt(Real x) {
  const Real root = 1 / rough_cbrt(x);
  const Real step = root * __builtin_elementwise_fma(-x * root * root, root, Real(1)) / 3;
  return __builtin_isnan(step) ? root : root + step;
}

/// The sign of tgamma(x): negative at -0, and between an odd negative integer and the next.
template <class Real> HCAMP_CPU_AMP int gamma_sign(Real x) {
  if (x == 0)
    return __builtin_signbit(x) ? -1 : 1;
  const Real turns = half_turns(x);
  return x < 0 && turns < 0 && turns > -1 ? -1 : 1;
}

/// For a subnormal y, glibc's zero can have the wrong sign.
HCAMP_CPU_AMP inline double remainder(double x, double y) {
  const double rest = __builtin_remainder(x, y);
  return rest == 0 ? __builtin_copysign(0.0, x) : rest;
}

/// The sign and the low three bits of the quotient that remainder(x, y) leaves out.
HCAMP_CPU_AMP inline int low_quotient_bits(double x, double y) {
  const double divisor = __builtin_fabs(y);
  const double reduced = __builtin_fmod(__builtin_fabs(x), 8 * divisor);
  const double quotient =
      __builtin_rint(reduced / divisor - __builtin_remainder(reduced, divisor) / divisor);
  const int bits = __builtin_isnan(quotient) ? 0 : static_cast<int>(quotient) & 7;
  return (x < 0) != (y < 0) ? -bits : bits;
}

HCAMP_CPU_AMP inline double scalb(double x, double exponent) {
  // Beyond this, any finite x other than 0 overflows or vanishes.
  const double limit = 4096;
  if (!__builtin_isfinite(exponent) || exponent != __builtin_trunc(exponent))
    return x * __builtin_exp2(exponent);
  return __builtin_scalbn(
      x, static_cast<int>(__builtin_fmax(-limit, __builtin_fmin(exponent, limit))));
}

} // namespace formulas
} // namespace detail
} // namespace hcamp
