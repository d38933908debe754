/// \file
/// `erf` and `erfc`.
#pragma once

#include "math/exponentials.h"

namespace hcamp::detail::math {

template <class V> V erf(V x) {
  const V size = magnitude(x);
  V result = multiply_add(size, polynomial(series<real<V>>::erf, x * x), size);
  if (const mask<V> is_far = size > 1; any(is_far)) {
    // The tail is small beside 1, so it needs less care than in `erfc`.
    const V far = at_most(size, either<V>(4, 6));
    const V exponent =
        multiply_add(-far, far, polynomial(series<real<V>>::log_erfc, far - all<V>(2.5)));
    result = is_far ? 1 - moderate_exp<V>({exponent}).rounded() : result;
  }
  return flipped(result, sign_of(x));
}

template <class V> V erfc(V x) {
  const V last_normal = either<V>(9, 26.5);
  const V size = at_most(magnitude(x), last_normal);
  const V t = (exact_sum(size, all<V>(-3)) / exact_sum(size, all<V>(3))).rounded();
  const V bell = moderate_exp(exact_product(-size, size)).rounded();
  const V tail = multiply_add(bell, polynomial(series<real<V>>::erfc, t), bell) / (1 + 2 * size);
  const mask<V> vanishes = x > either<V>(10.1, 27.3);
  return where((x < last_normal) | vanishes,
               vanishes ? V()
               : x < 0  ? 2 - tail
                        : tail,
               [](auto a) { return std::erfc(a); }, x);
}

} // namespace hcamp::detail::math
