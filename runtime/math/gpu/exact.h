/// \file
/// The functions of the C library whose results are exact, or rounded just once.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace hcamp::detail::math::exact {

template <class Real> using limits = std::numeric_limits<Real>;
template <class Real>
using word = std::conditional_t<sizeof(Real) == sizeof(float), std::uint32_t, std::uint64_t>;

template <class Real> bool has_exponent(Real x) { return x != 0 && std::isfinite(x); }

template <class Real> Real normal_power_of_two(int exponent) {
  return std::bit_cast<Real>(static_cast<word<Real>>(exponent + limits<Real>::max_exponent - 1)
                             << (limits<Real>::digits - 1));
}

/// In two steps, since the power itself may be out of range.
template <class Real> Real times_power_of_two(Real x, int exponent) {
  return x * normal_power_of_two<Real>(exponent / 2) *
         normal_power_of_two<Real>(exponent - exponent / 2);
}

template <class Real> int ilogb(Real x) {
  if (!has_exponent(x))
    return std::isinf(x) ? limits<int>::max() : limits<int>::min();
  const int lift = std::isnormal(x) ? 0 : limits<Real>::digits;
  const auto lifted = std::bit_cast<word<Real>>(std::fabs(x) * normal_power_of_two<Real>(lift));
  return static_cast<int>(lifted >> (limits<Real>::digits - 1)) - (limits<Real>::max_exponent - 1) -
         lift;
}

template <class Real> Real logb(Real x) {
  return has_exponent(x) ? exact::ilogb(x) : x == 0 ? -limits<Real>::infinity() : std::fabs(x);
}

template <class Real> Real frexp(Real x, int* exponent) {
  *exponent = has_exponent(x) ? exact::ilogb(x) + 1 : 0;
  return times_power_of_two(x, -*exponent);
}

template <class Real> Real ldexp(Real x, int exponent) {
  constexpr std::int64_t far = limits<Real>::max_exponent + 2 * limits<Real>::digits;
  int own = 0;
  const Real fraction = exact::frexp(x, &own);
  return times_power_of_two(fraction, std::clamp(std::int64_t{own} + exponent, -far, far));
}

template <class Real> Real modf(Real x, Real* whole) {
  *whole = std::trunc(x);
  return std::copysign(*whole == x ? 0 : x - *whole, x);
}

/// Long division, with nearly all of a number's digits in each step.
template <class Real> Real fmod(Real x, Real y) {
  if (!std::isfinite(x) || std::isnan(y) || y == 0)
    return limits<Real>::quiet_NaN();
  const Real divisor = std::fabs(y);
  Real rest = std::fabs(x);
  while (rest >= divisor) {
    const int gap = exact::ilogb(rest) - exact::ilogb(divisor) - (limits<Real>::digits - 3);
    const Real unit = gap > 0 ? exact::ldexp(divisor, gap) : divisor;
    rest = std::fma(-std::trunc(rest / unit), unit, rest);
    if (rest < 0)
      rest += unit;
  }
  return std::copysign(rest, x);
}

template <class Real> Real remquo(Real x, Real y, int* quotient) {
  const Real divisor = std::fabs(y);
  Real rest = exact::fmod(std::fabs(x), 8 * divisor);
  int count = 0;
  for (int part = 4; part > 0; part /= 2)
    if (rest >= part * divisor) {
      rest -= part * divisor;
      count += part;
    }
  if (rest > divisor - rest || (rest == divisor - rest && count % 2 != 0)) {
    rest -= divisor;
    ++count;
  }
  *quotient = std::signbit(x) == std::signbit(y) ? count : -count;
  return std::signbit(x) ? -rest : rest;
}

template <class Real> Real remainder(Real x, Real y) {
  int quotient = 0;
  return exact::remquo(x, y, &quotient);
}

template <class Real> Real fdim(Real x, Real y) { return x <= y ? 0 : x - y; }

template <class Real> Real nextafter(Real x, Real y) {
  if (std::isunordered(x, y) || x == y)
    return x == y ? y : x + y;
  if (x == 0)
    return std::copysign(limits<Real>::denorm_min(), y);
  const auto bits = std::bit_cast<word<Real>>(x);
  return std::bit_cast<Real>((x < y) == (x > 0) ? bits + 1 : bits - 1);
}

} // namespace hcamp::detail::math::exact
