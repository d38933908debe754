/// \file
/// Math functions that not every target's library has, built from those that all have.
#pragma once

#include <hcamp/core/detail/restrictions.h>

namespace hcamp {
namespace detail {
namespace formulas {

template <class Real> HCAMP_CPU_AMP Real modf(Real x, Real* whole) {
  const Real integer = __builtin_elementwise_trunc(x);
  *whole = integer;
  // The comparison covers infinity, whose fraction is 0.
  return __builtin_elementwise_copysign(integer == x ? Real(0) : x - integer, x);
}

/// x less the nearest even integer: exact, and between -1 and 1.
template <class Real> HCAMP_CPU_AMP Real half_turns(Real x) {
  return x - 2 * __builtin_elementwise_rint(x / 2);
}

/// For x between -0.5 and 0.5, where rounding the product does no harm.
template <class Real> HCAMP_CPU_AMP Real sin_of_half_turns(Real x) {
  return __builtin_elementwise_sin(static_cast<Real>(3.14159265358979323846) * x);
}

template <class Real> HCAMP_CPU_AMP Real sinpi(Real x) {
  const Real turns = half_turns(x);
  const Real size = __builtin_elementwise_abs(turns);
  const Real sine = sin_of_half_turns(size > Real(0.5) ? 1 - size : size);
  return __builtin_elementwise_copysign(sine, sine == 0 ? x : turns);
}

template <class Real> HCAMP_CPU_AMP Real cospi(Real x) {
  return sin_of_half_turns(Real(0.5) - __builtin_elementwise_abs(half_turns(x)));
}

template <class Real> HCAMP_CPU_AMP Real tanpi(Real x) { return sinpi(x) / cospi(x); }

/// The sign of tgamma(x): negative at -0, and between an odd negative integer and the next.
template <class Real> HCAMP_CPU_AMP int gamma_sign(Real x) {
  if (x == 0)
    return __builtin_signbit(x) ? -1 : 1;
  const Real turns = half_turns(x);
  return x < 0 && turns < 0 && turns > -1 ? -1 : 1;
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
