/// \file
/// The normal distribution and the inverse error functions. The float versions work in double.
#pragma once

#include <hcamp/core/detail/half_turns.h>

namespace hcamp {
namespace detail {
namespace formulas {

constexpr double half_root_of_pi = 0.886226925452758;
constexpr double root_of_half = 0.7071067811865476;

HCAMP_CPU_AMP inline float phi(float x) {
  return static_cast<float>(__builtin_erfc(x * -root_of_half) / 2);
}

HCAMP_CPU_AMP inline double phi(double x) {
  const double t = x * -root_of_half;
  // The tail magnifies the rounding of t by 2 * t * t, so follow its slope for what was lost.
  const double lost = __builtin_fma(x, -root_of_half, -t) + x * 4.833646656726457e-17;
  const double slope = t + __builtin_sqrt(t * t + 1.5);
  const double tail = __builtin_erfc(t);
  return (t > 0 && t < 28 ? tail - tail * (slope * lost) : tail) / 2;
}

/// Each of Halley's steps triples the digits of a first guess that has three.
template <class Real> HCAMP_CPU_AMP constexpr int halley_steps() { return sizeof(Real) / 4; }

/// Solves erf(x) = p, for p up to 1/2 in size.
template <class Real> HCAMP_CPU_AMP double solve_erf(double p) {
  const double linear = half_root_of_pi * p;
  double x = linear * polynomial(linear * linear, 1.0, 1.0 / 3, 7.0 / 30, 127.0 / 630);
  for (int i = 0; i < halley_steps<Real>(); ++i) {
    const double step = (__builtin_erf(x) - p) * half_root_of_pi * __builtin_exp(x * x);
    x -= step / (1 + x * step);
  }
  return x;
}

/// Solves log(erfc(x)) = log(q), which is nearly a quadratic, for q below 1/2.
template <class Real> HCAMP_CPU_AMP double solve_erfc(double q) {
  // The first guess is Winitzki's approximation.
  const double w = -__builtin_log(q * (2 - q));
  const double b = 4.33 - w / 2;
  double x = __builtin_sqrt(__builtin_sqrt(b * b + w / 0.147) - b);
  for (int i = 0; i < halley_steps<Real>(); ++i) {
    double excess = 0;
    double slope = 0;
    if (sizeof(Real) == sizeof(float) || q > 1e-290) {
      const double tail = __builtin_erfc(x);
      excess = __builtin_log(tail / q);
      slope = __builtin_exp(-x * x) / (half_root_of_pi * tail);
    } else {
      // erfc would underflow, but its asymptotic series has converged.
      slope = 2 * x / polynomial(0.5 / (x * x), 1.0, -1.0, 3.0, -15.0, 105.0, -945.0);
      excess = -x * x - __builtin_log(q) - __builtin_log(half_root_of_pi * slope);
    }
    const double step = excess / slope;
    x += step / (1 + step * (slope / 2 - x));
  }
  return q == 0 ? __builtin_inf() : x;
}

/// erfinv(p), given also `tail`, which is 1 - |p|. Only the smaller of the two need be exact.
template <class Real> HCAMP_CPU_AMP double invert_erf(double p, double tail) {
  return __builtin_copysign(tail >= 0.5 ? solve_erf<Real>(p) : solve_erfc<Real>(tail), p);
}

template <class Real> HCAMP_CPU_AMP double invert_erfc(double q) {
  return invert_erf<Real>(1 - q, q > 1 ? 2 - q : q);
}

template <class Real> HCAMP_CPU_AMP Real erfinv(Real p) {
  return static_cast<Real>(invert_erf<Real>(p, 1 - __builtin_fabs(p)));
}

template <class Real> HCAMP_CPU_AMP Real erfcinv(Real q) {
  return static_cast<Real>(invert_erfc<Real>(q));
}

template <class Real> HCAMP_CPU_AMP Real probit(Real p) {
  return static_cast<Real>(0 - invert_erfc<Real>(2.0 * p) * (2 * root_of_half));
}

} // namespace formulas
} // namespace detail
} // namespace hcamp
