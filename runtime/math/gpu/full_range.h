/// \file
/// Exponentials, logarithms and angles of any `double`, with digits to spare.
#pragma once

#include "math/angles.h"
#include "math/gpu/exact.h"
#include "math/powers.h"

namespace hcamp::detail::math {

using number = lanes<double>; ///< It has one lane.
using long_number = twofold<number>;

constexpr double infinity = limits<number>::infinity();
constexpr double not_a_number = limits<number>::quiet_NaN();

inline long_number lengthened(double x) { return {number{x}}; }

inline long_number operator+(long_number a, long_number b) {
  const long_number sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}

/// `factor` must be normalised.
inline double exp_times(long_number x, long_number factor = lengthened(1)) {
  constexpr double beyond_any_factor = 2000;
  if (std::isnan(x.high[0]))
    return not_a_number;
  if (std::fabs(x.high[0]) > beyond_any_factor)
    return std::copysign(x.high[0] > 0 ? infinity : 0, factor.high[0]);
  const exponential<number> parts = moderate_exp(x);
  return exact::ldexp(((lengthened(1) + parts.excess) * factor).rounded()[0],
                      static_cast<int>(parts.power.value[0]));
}

/// For a positive, finite number.
inline long_number full_log(double x) {
  const bool is_normal = std::isnormal(x);
  return long_log(number{is_normal ? x : x * 0x1p54}) +
         ln_2.in_full<number>() * all<number>(is_normal ? 0 : -54);
}

/// The digits of 2 / pi, from 64 places before the point on.
constexpr std::array<std::uint64_t, 20> quarters_in_radian = {0,
                                                              0xa2f9836e4e441529,
                                                              0xfc2757d1f534ddc0,
                                                              0xdb6295993c439041,
                                                              0xfe5163abdebbc561,
                                                              0xb7246e3a424dd2e0,
                                                              0x06492eea09d1921c,
                                                              0xfe1deb1cb129a73e,
                                                              0xe88235f52ebb4484,
                                                              0xe99c7026b45f7e41,
                                                              0x3991d639835339f4,
                                                              0x9c845f8bbdf9283b,
                                                              0x1ff897ffde05980f,
                                                              0xef2f118b5a0a6d1f,
                                                              0x6d367ecf27cb09b7,
                                                              0x4f463f669e5fea2d,
                                                              0x7527bac7ebe5f17b,
                                                              0x3d0739f78a5292ea,
                                                              0x6bfb5fb11f8d5d08,
                                                              0x56033046fc7b6bab};

/// Of the size of a finite angle, which is at least 1. Its product with 2 / pi is needed only
/// modulo 4, so a window of those digits is enough.
inline reduced_angle<number> reduced_in_full(double x) {
  int exponent = 0;
  const auto digits = static_cast<std::uint64_t>(exact::frexp(std::fabs(x), &exponent) * 0x1p53);
  const int start = exponent - 53 - 2 + 64;
  const auto product = [&](int part) {
    const std::uint64_t* const pair = &quarters_in_radian[start / 64 + part];
    return __uint128_t{digits} * (pair[0] << start % 64 | pair[1] >> 1 >> (63 - start % 64));
  };
  const __uint128_t quarters = (product(0) << 64) + product(1) + (product(2) >> 64);
  const auto fraction = static_cast<__int128_t>(quarters << 2);
  const auto piece = [](__int128_t bits) {
    return static_cast<double>(static_cast<std::int64_t>(bits));
  };
  constexpr std::int64_t low_43 = (std::int64_t{1} << 43) - 1;
  const long_number rest = lengthened(piece(fraction >> 86) * 0x1p-42) +
                           lengthened(piece(fraction >> 43 & low_43) * 0x1p-85) +
                           lengthened(piece(fraction & low_43) * 0x1p-128);
  return {words<number>{static_cast<std::uint64_t>(quarters >> 126) + (fraction < 0 ? 1 : 0)},
          normalised(rest * half_pi.in_full<number>())};
}

} // namespace hcamp::detail::math
