/// \file
/// The default operations, and what stands for them in a kernel.
#pragma once

#include <hcamp/core/detail/algorithms/functions.h>

#include <functional>

namespace hcamp {
namespace detail {
namespace stl {

// C++11's function objects take only one type.

struct unchanged {
  template <class T> T&& operator()(T&& value) const { return std::forward<T>(value); }
};

struct plus {
  template <class A, class B> auto operator()(const A& a, const B& b) const -> decltype(a + b) {
    return a + b;
  }
};

struct less {
  template <class A, class B> bool operator()(A&& a, B&& b) const { return a < b; }
};

struct times {
  template <class A, class B> HCAMP_AMP auto operator()(A a, B b) const -> decltype(a * b) {
    return a * b;
  }
};

template <class Function> Function for_kernels(const Function& function) { return function; }
inline hcamp::plus for_kernels(plus) { return {}; }
inline ascending for_kernels(less) { return {}; }

/// The source whose elements are a function of another's.
template <class T, class Function, class Source>
algorithms::mapped<T, Function, Source> map(const Function& function, const Source& source) {
  return algorithms::map<T>(function, source);
}

template <class T, class Source> Source map(unchanged, const Source& source) { return source; }

/// Whether a C++ AMP kernel can apply the function to numbers although it has no mark.
template <class Function> struct is_standard : std::false_type {};
template <> struct is_standard<plus> : std::true_type {};
template <> struct is_standard<less> : std::true_type {};

// From C++14 on, these are constexpr.
#if __cplusplus >= 201402L
#define HCAMP_STANDARD(name)                                                                       \
  template <class T>                                                                               \
  struct is_standard<std::name<T>>                                                                 \
      : std::integral_constant<bool, std::is_arithmetic<T>::value || std::is_void<T>::value> {};

HCAMP_STANDARD(bit_and)
HCAMP_STANDARD(bit_or)
HCAMP_STANDARD(bit_xor)
HCAMP_STANDARD(divides)
HCAMP_STANDARD(greater)
HCAMP_STANDARD(less)
HCAMP_STANDARD(minus)
HCAMP_STANDARD(multiplies)
HCAMP_STANDARD(negate)
HCAMP_STANDARD(plus)

#undef HCAMP_STANDARD
#endif

} // namespace stl
} // namespace detail
} // namespace hcamp
