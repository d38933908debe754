/// \file
/// The macros `min` and `max` of windows.h.
#pragma once

#include <type_traits>
#include <utility>

namespace hcamp {
namespace msvc {

template <class A, class B>
using either = typename std::decay<decltype(true ? std::declval<A>() : std::declval<B>())>::type;

} // namespace msvc
} // namespace hcamp

// The plugin gives these macros their names back in system headers and after `::` or `.`, where
// Microsoft's own would break the standard library.
template <class A, class B>
__attribute__((hc, cpu)) constexpr hcamp::msvc::either<A, B>(__hcamp_min)(A a, B b) {
  return a < b ? a : b;
}
template <class A, class B>
__attribute__((hc, cpu)) constexpr hcamp::msvc::either<A, B>(__hcamp_max)(A a, B b) {
  return a > b ? a : b;
}
#if !defined(NOMINMAX) && !defined(min)
#define min(...) __hcamp_min(__VA_ARGS__)
#endif
#if !defined(NOMINMAX) && !defined(max)
#define max(...) __hcamp_max(__VA_ARGS__)
#endif
