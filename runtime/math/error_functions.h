/// \file
/// `erf` and `erfc`.
#pragma once

#include "math/exponentials.h"

namespace hcamp::detail::math {

/// For an x that is not negative, and a normal result.
template <class V> V moderate_erfc(V x) {
  const V t = (exact_sum(x, all<V>(-3)) / exact_sum(x, all<V>(3))).rounded();
  const V bell = moderate_exp(exact_product(-x, x)).rounded();
  return multiply_add(bell, polynomial(series<real<V>>::erfc, t), bell) / (1 + 2 * x);
}

template <class V> V erf(V x) {
  const V size = magnitude(x);
  V result = multiply_add(size, polynomial(series<real<V>>::erf, x * x), size);
  if (const mask<V> is_far = size > 1; any(is_far))
    result = is_far ? 1 - moderate_erfc(at_most(size, all<V>(6))) : result;
  return flipped(result, sign_of(x));
}

template <class V> V erfc(V x) {
  const V last_normal = either<V>(9, 26.5);
  const V tail = moderate_erfc(at_most(magnitude(x), last_normal));
  const mask<V> vanishes = x > either<V>(10.1, 27.3);
  return where((x < last_normal) | vanishes,
               vanishes ? V()
               : x < 0  ? 2 - tail
                        : tail,
               [](auto a) { return std::erfc(a); }, x);
}

} // namespace hcamp::detail::math
