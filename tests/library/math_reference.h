/// \file
/// Arguments for the math functions, the exact values that the C library lacks, and errors in ULP.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

namespace exact {

constexpr long double pi = 3.14159265358979323846264338327950288L;

inline long double sinpi(long double x) {
  const long double fraction = remainderl(x, 1);
  const long double sign = fabsl(remainderl(x, 2)) > 0.5L ? -1 : 1;
  return fraction == 0 ? copysignl(0, x)
                       : sinl(pi * (fabsl(fraction) == 0.5L ? remainderl(x, 2) : sign * fraction));
}

inline long double cospi(long double x) { return sinl(pi * (0.5L - fabsl(remainderl(x, 2)))); }

/// Newton's method, from a start at which it converges.
template <class Step> long double solve(long double x, Step step) {
  for (int i = 0; i < 10; ++i)
    x -= step(x) * sqrtl(pi) / 2 * expl(x * x);
  return x;
}

inline long double central_erfinv(long double p) {
  return p == 0 ? p : solve(p, [p](long double x) { return erfl(x) - p; });
}

inline long double erfcinv(long double q) {
  if (std::isnan(q) || q <= 0 || q >= 2)
    return q == 0 || q == 2 ? (1 - q) * HUGE_VALL : NAN;
  if (fabsl(1 - q) < 0.5L)
    return central_erfinv(1 - q);
  const long double tail = std::min(q, 2 - q);
  const auto step = [tail](long double x) { return logl(tail / erfcl(x)) * erfcl(x); };
  return copysignl(solve(sqrtl(-logl(tail)), step), 1 - q);
}

inline long double erfinv(long double p) {
  return fabsl(p) < 0.5L ? central_erfinv(p) : copysignl(erfcinv(1 - fabsl(p)), p);
}

inline long double probit(long double p) { return 0 - sqrtl(2) * erfcinv(2 * p); }

/// The tail magnifies the rounding of the argument, so that is made up for.
inline long double phi(long double x) {
  const long double t = -x / sqrtl(2);
  const long double square = t * t;
  const long double lost = fmal(x / 2, x, -square) - fmal(t, t, -square);
  return erfcl(t) / 2 * (t > 2 && t < 100 ? 1 - lost : 1);
}

/// The distance from `value`, in units of Real's last place at `value` or at `least_scale`,
/// whichever is larger. A wrong NaN, or a zero of the wrong sign, is infinitely far.
template <class Real> double error_in_ulp(Real actual, long double value, long double least_scale) {
  using limits = std::numeric_limits<Real>;
  if (std::isnan(actual) || std::isnan(value))
    return std::isnan(actual) && std::isnan(value) ? 0 : HUGE_VAL;
  if (actual == 0 && value == 0)
    return least_scale > 0 || std::signbit(actual) == std::signbit(value) ? 0 : HUGE_VAL;
  const long double overflow = ldexpl(1, limits::max_exponent);
  const auto bounded = [&](long double x) { return std::clamp(x, -overflow, overflow); };
  const long double scale =
      std::clamp<long double>(std::max(fabsl(value), least_scale), limits::min(), limits::max());
  return static_cast<double>(
      ldexpl(fabsl(bounded(actual) - bounded(value)), limits::digits - 1 - ilogbl(scale)));
}

/// Every pair of special values, and then random ones.
template <class Real> struct arguments {
  explicit arguments(std::size_t count) {
    using limits = std::numeric_limits<Real>;
    std::vector<Real> special = {limits::quiet_NaN()};
    for (const Real value :
         {Real(0), limits::denorm_min(), limits::min(), limits::epsilon(), Real(0.25), Real(0.5),
          1 - limits::epsilon() / 2, Real(1), Real(1.5), Real(2), Real(3),
          1 / limits::epsilon() + 1, limits::max(), limits::infinity()})
      special.insert(special.end(), {value, -value});
    for (const Real first : special) {
      x.insert(x.end(), special.size(), first);
      y.insert(y.end(), special.begin(), special.end());
    }
    while (x.size() < count) {
      x.push_back(random_value());
      y.push_back(random_value());
    }
  }

  std::vector<Real> x;
  std::vector<Real> y;

private:
  /// From 0 up to 1. The standard's distributions differ between libraries.
  long double fraction() { return ldexpl(static_cast<long double>(bits_()), -64); }

  long double with_exponent(int least, int most) {
    return ldexpl(1 + fraction(), least + static_cast<int>(bits_() % (most - least)));
  }

  Real random_value() {
    using limits = std::numeric_limits<Real>;
    const int tiniest = limits::min_exponent - limits::digits;
    const long double nearby = with_exponent(-limits::digits, -2) * (bits_() % 2 ? 1 : -1);
    const long double choices[] = {with_exponent(tiniest, limits::max_exponent - 1),
                                   with_exponent(-12, 20),
                                   fraction(),
                                   fraction() * 4,
                                   fraction() * 40,
                                   fraction() * (limits::max_exponent * 1.1L),
                                   static_cast<int>(bits_() % 9) / 2.0L + nearby,
                                   static_cast<int>(with_exponent(0, 28)) * pi / 2,
                                   with_exponent(tiniest, limits::min_exponent + 80)};
    return static_cast<Real>(choices[bits_() % std::size(choices)] * (bits_() % 3 ? 1 : -1));
  }

  std::mt19937_64 bits_{1};
};

} // namespace exact
