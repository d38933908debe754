/// \file
/// The type in which a math function works when its arguments are integers, halves or a mixture.
#pragma once

#include <hcamp/core/detail/traits.h>

namespace hcamp {
namespace detail {

/// Has no `type` unless T is a number that a kernel can compute with.
template <class T, bool = std::is_integral<T>::value> struct computed_as {};
template <class T> struct computed_as<T, true> : identity<int> {};
template <> struct computed_as<__fp16> : identity<float> {};
template <> struct computed_as<_Float16> : identity<float> {};
template <> struct computed_as<float> : identity<float> {};
template <> struct computed_as<double> : identity<double> {};

/// double, unless the widest argument that is not an integer is narrower.
template <class... Numbers>
using promoted = typename std::conditional<
    std::is_same<typename std::common_type<typename computed_as<Numbers>::type...>::type,
                 float>::value,
    float, double>::type;

template <int Count, class... Numbers>
using if_promotable =
    only_if<sizeof...(Numbers) == Count &&
            !std::is_same<conditions<std::is_same<Numbers, promoted<Numbers...>>::value...>,
                          conditions<!std::is_void<Numbers>::value...>>::value>;

} // namespace detail
} // namespace hcamp
