/// \file
/// The types that each dialect's atomic functions take.
#pragma once

#include <hcamp/core/detail/traits.h>
#include <hcamp/runtime.h>

namespace hcamp {
namespace detail {

template <hcamp_dialect Dialect, class T>
struct is_atomic_integer
    : std::integral_constant<bool, std::is_integral<T>::value &&
                                       std::is_same<T, typename std::remove_cv<T>::type>::value &&
                                       (sizeof(T) == 4 ||
                                        (sizeof(T) == 8 && Dialect == HCAMP_DIALECT_HC))> {};

template <hcamp_dialect Dialect, class T>
using if_atomic_integer = only_if<is_atomic_integer<Dialect, T>::value>;

template <hcamp_dialect Dialect, class T>
using if_atomic_number =
    only_if<is_atomic_integer<Dialect, T>::value || std::is_same<T, float>::value>;

} // namespace detail
} // namespace hcamp
