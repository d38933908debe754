/// \file
/// Each function here takes the arguments for which its formula gives NaN: special values, and
/// those with a result or a step near the ends of the range.
#pragma once

#include "math/gpu/full_range.h"

namespace hcamp::detail::math::rare {

inline double sin(double x) {
  return std::isfinite(x) ? std::copysign(1, x) * reduced_in_full(x).sine_after(0)[0]
                          : not_a_number;
}
inline double cos(double x) {
  return std::isfinite(x) ? reduced_in_full(x).sine_after(1)[0] : not_a_number;
}
inline double tan(double x) {
  return std::isfinite(x) ? std::copysign(1, x) * reduced_in_full(x).tangent()[0] : not_a_number;
}

inline double atan2(double y, double x) {
  if (std::isunordered(x, y))
    return not_a_number;
  if (std::isinf(x) || std::isinf(y)) {
    x = std::copysign(std::isinf(x) ? 1 : 0, x);
    y = std::copysign(std::isinf(y) ? 1 : 0, y);
  } else if (x == 0 && y == 0) {
    x = std::copysign(1, x);
  }
  const double scale = std::fabs(x) + std::fabs(y) > 1 ? 0x1p-3 : 0x1p60;
  return math::atan2(number{y * scale}, number{x * scale})[0];
}

inline double exp(double x) { return exp_times(lengthened(x)); }
inline double exp2(double x) { return exp_times(ln_2.in_full<number>() * number{x}); }
inline double exp10(double x) { return exp_times(ln_10.in_full<number>() * number{x}); }
inline double expm1(double x) { return exp(x); }
inline double cosh(double x) { return exp_times(lengthened(std::fabs(x)), lengthened(0.5)); }
inline double sinh(double x) { return std::copysign(cosh(x), x); }

/// The asymptotic series.
inline double erfc(double x) {
  constexpr std::array terms = {1.0, -1.0, 3.0, -15.0, 105.0, -945.0, 10395.0};
  return exp_times(exact_product(number{-x}, number{x}),
                   {polynomial(terms, number{0.5 / (x * x)}) * (std::numbers::inv_sqrtpi / x)});
}

inline double log_times(double x, const constant& factor) {
  if (x > 0 && x < infinity)
    return (full_log(x) * factor.in_full<number>()).rounded()[0];
  return x == 0 ? -infinity : x > 0 ? x : not_a_number;
}
inline double log(double x) { return log_times(x, {1}); }
inline double log2(double x) { return log_times(x, log2_e); }
inline double log10(double x) { return log_times(x, log10_e); }
inline double log1p(double x) { return log(1 + x); }
inline double acosh(double x) { return x >= 1 ? log(x) + ln_2.high : not_a_number; }
inline double asinh(double x) { return std::copysign(acosh(std::fabs(x)), x); }
inline double atanh(double x) { return std::fabs(x) == 1 ? x * infinity : not_a_number; }

inline double pow(double x, double y) {
  if (x == 1 || y == 0)
    return 1;
  const bool is_whole = std::trunc(y) == y;
  if (std::isunordered(x, y) || (x < 0 && std::isfinite(x) && !is_whole))
    return not_a_number;
  const double size = std::fabs(x);
  const double result = size == 1 ? 1
                        : exact::has_exponent(x) && std::isfinite(y)
                            ? exp_times(full_log(size) * number{y})
                        : (size > 1) == (y > 0) ? infinity
                                                : 0;
  return is_whole && std::trunc(y / 2) != y / 2 ? std::copysign(result, x) : result;
}

inline double cbrt(double x) {
  return std::isfinite(x) ? math::cbrt(number{x * 0x1p54})[0] * 0x1p-18 : x;
}

inline double hypot(double x, double y) {
  if (!std::isfinite(x) || !std::isfinite(y))
    return std::isinf(x) || std::isinf(y) ? infinity : not_a_number;
  const double scale = std::fabs(x) + std::fabs(y) > 1 ? 0x1p-600 : 0x1p600;
  return math::hypot(number{x * scale}, number{y * scale})[0] / scale;
}

} // namespace hcamp::detail::math::rare
