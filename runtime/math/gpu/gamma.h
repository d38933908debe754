/// \file
/// `tgamma` and `lgamma`.
#pragma once

#include "math/gpu/rare_arguments.h"

namespace hcamp::detail::math {

/// The gamma function is exp(`logarithm`) * `factor`. A factorial is all in the factor, and exact.
struct gamma_parts {
  long_number logarithm;
  long_number factor = lengthened(1);
};

inline gamma_parts gamma_by_stirling(double x) {
  constexpr constant log_root_of_two_pi = {0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55};
  constexpr std::array terms = {1.0 / 12,    -1.0 / 360, 1.0 / 1260,
                                -1.0 / 1680, 1.0 / 1188, -691.0 / 360360};
  return {full_log(x) * number{x - 0.5} + lengthened(-x) + log_root_of_two_pi.in_full<number>() +
          long_number{polynomial(terms, number{1 / (x * x)}) / x}};
}

/// For x from -1/2 on. Steps of 1 lead to Taylor's series of the logarithm at 2.
inline gamma_parts gamma_by_steps(double x) {
  constexpr constant slope = {0x1.b0ee6072093cep-2,
                              0x1.6cb90701fbe75p-58}; // 1 less Euler's constant.
  // (-1)^k (zeta(k) - 1) / k, from k = 2 on.
  constexpr std::array terms = {
      0.3224670334241132,     -0.0673523010531981,     0.020580808427784546,
      -0.007385551028673986,  0.0028905103307415234,   -0.001192753911703261,
      0.0005096695247430425,  -0.00022315475845357939, 9.945751278180853e-05,
      -4.492623673813314e-05, 2.050721277567069e-05,   -9.439488275268397e-06,
      4.374866789907488e-06,  -2.039215753801366e-06,  9.55141213040742e-07,
      -4.492469198764566e-07, 2.1207184805554665e-07,  -1.0043224823968099e-07,
      4.7698101693639804e-08, -2.2711094608943164e-08, 1.0838659214896955e-08,
      -5.183475041970047e-09, 2.4836745438024785e-09,  -1.1921401405860912e-09,
      5.731367241678862e-10,  -2.7595228851242334e-10, 1.330476437424449e-10};
  const int whole = static_cast<int>(std::rint(x));
  const number z = {x - whole};
  gamma_parts parts = {(slope.in_full<number>() + exact_product(z, polynomial(terms, z))) * z};
  for (int step = 2; step < whole; ++step)
    parts.factor = normalised(parts.factor * (z + all<number>(step)));
  if (whole < 2)
    parts.factor = normalised(
        parts.factor / normalised(exact_sum(all<number>(1), z) * number{whole == 0 ? x : 1}));
  return parts;
}

/// For x that is no pole, and from 2^-60 to 2^60 in size.
inline gamma_parts gamma_of(double x) {
  const bool is_reflected = x < -0.5;
  const double mirrored = is_reflected ? -x : x;
  const gamma_parts parts = mirrored < 24 ? gamma_by_steps(mirrored) : gamma_by_stirling(mirrored);
  if (!is_reflected)
    return parts;
  const auto quarters = static_cast<std::int64_t>(std::rint(2 * x));
  const long_number unit = half_pi.in_full<number>();
  const reduced_angle<number> angle({}, normalised(unit * number{2 * x - quarters}));
  const long_number sine = normalised(quarters % 2 == 0 ? angle.sine : angle.cosine);
  const number rest = {(quarters & 2) == 0 ? mirrored / 2 : x / 2};
  return {parts.logarithm * all<number>(-1),
          normalised(unit / normalised(parts.factor * rest * sine))};
}

inline bool is_pole_of_gamma(double x) { return x <= 0 && std::trunc(x) == x; }

inline double gamma(double x) {
  if (std::fabs(x) < 0x1p-60)
    return 1 / x;
  if (is_pole_of_gamma(x) || std::isnan(x))
    return not_a_number;
  if (x > 0x1p60)
    return infinity;
  const gamma_parts parts = gamma_of(x);
  return exp_times(parts.logarithm, parts.factor);
}

inline double log_gamma(double x) {
  if (is_pole_of_gamma(x) || std::isnan(x))
    return std::fabs(x) + infinity;
  if (std::fabs(x) < 0x1p-60)
    return -rare::log(std::fabs(x));
  if (x > 0x1p60)
    return x * (rare::log(x) - 1);
  const auto [logarithm, factor] = gamma_of(x);
  return (logarithm + full_log(std::fabs(factor.high[0])) + long_number{factor.low / factor.high})
      .rounded()[0];
}

} // namespace hcamp::detail::math
