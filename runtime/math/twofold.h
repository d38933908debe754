/// \file
/// Numbers with twice the digits, each the sum of two that are not added up.
#pragma once

#include "math/lanes.h"

namespace hcamp::detail::math {

template <class V> struct twofold {
  V rounded() const { return high + low; }

  V high;
  V low = -V(); ///< Adding -0 takes no instruction.
};

/// Exact, if `larger` is 0 or no smaller in size.
template <class V> twofold<V> ordered_sum(V larger, V smaller) {
  const V sum = larger + smaller;
  return {sum, (larger - sum) + smaller};
}

template <class V> twofold<V> exact_sum(V a, V b) {
  const V sum = a + b;
  const V from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// Makes `low` no more than the rounding error of `high`.
template <class V> twofold<V> normalised(twofold<V> x) { return ordered_sum(x.high, x.low); }

/// The product of any two halves is exact.
template <class V> twofold<V> halves(V x) {
  constexpr word<V> unit = word<V>{1} << (limits<V>::digits + 1) / 2;
  const V high = from_bits<V>((bits(x) + unit / 2) & -unit);
  return {high, x - high};
}

template <class V> twofold<V> exact_product(V a, V b) {
  const V product = a * b;
  if constexpr (has_fused_multiply_add) {
    return {product, multiply_add(a, b, -product)};
  } else {
    const twofold<V> p = halves(a), q = halves(b);
    return {product, p.high * q.high - product + p.high * q.low + p.low * q.high + p.low * q.low};
  }
}

/// `c - a * b` with one rounding, where the two nearly cancel.
template <class V> V residue(V c, V a, V b) {
  if constexpr (has_fused_multiply_add) {
    return multiply_add(-a, b, c);
  } else {
    const twofold<V> product = exact_product(a, b);
    return c - product.high - product.low;
  }
}

template <class V> twofold<V> operator*(twofold<V> a, V b) {
  const twofold<V> product = exact_product(a.high, b);
  return {product.high, multiply_add(a.low, b, product.low)};
}

/// `b` must be normalised.
template <class V> twofold<V> operator*(twofold<V> a, twofold<V> b) {
  const twofold<V> product = a * b.high;
  return {product.high, multiply_add(a.high, b.low, product.low)};
}

/// `b` must be normalised.
template <class V> twofold<V> operator/(twofold<V> a, twofold<V> b) {
  const V inverse = 1 / b.high;
  const V quotient = a.high * inverse;
  return {quotient,
          multiply_add(-quotient, b.low, residue(a.high, quotient, b.high) + a.low) * inverse};
}

/// A number as the sum of three doubles.
struct constant {
  template <class V> twofold<V> in_full() const {
    const auto first = static_cast<real<V>>(high);
    return {all<V>(first), all<V>(high - first + middle)};
  }

  /// What in_full() leaves out.
  template <class V> V third_part() const {
    const twofold<V> parts = in_full<V>();
    return all<V>(high - parts.high[0] - parts.low[0] + middle + low);
  }

  /// For a number below 1. Its high part times any exponent of V is exact.
  template <class V> twofold<V> shortened() const {
    constexpr double scale = is_double<V> ? 0x1p41 : 0x1p15;
    const double first = static_cast<double>(static_cast<std::int64_t>(high * scale)) / scale;
    return {all<V>(first), all<V>(high - first + middle)};
  }

  double high;
  double middle = 0;
  double low = 0;
};

constexpr constant ln_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr constant ln_10 = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
constexpr constant log2_e = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
constexpr constant log10_e = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
constexpr constant log10_2 = {0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59};
constexpr constant half_pi = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};
constexpr constant quarter_pi = {half_pi.high / 2, half_pi.middle / 2};
constexpr constant two_thirds = {0x1.5555555555555p-1, 0x1.5555555555555p-55};

} // namespace hcamp::detail::math
