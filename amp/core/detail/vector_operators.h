/// \file
/// The operators of short vectors, as empty bases. Each works component by component, and a scalar
/// operand converts to a vector.
///
/// A vector has only the operators that its scalar type supports, so programs can define the rest:
/// `^` as the cross product of float vectors, for example.
#pragma once

#include <hcamp/core/detail/components.h>
#include <hcamp/core/detail/normalized.h>
#include <hcamp/core/detail/vector_fields.h>

namespace hcamp {
namespace detail {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HCAMP_BINARY_OPERATOR(op)                                                                  \
  HCAMP_CPU_AMP friend Self operator op(const Self& a, const Self& b) {                            \
    return Self(static_cast<built_in<T>>(a.at(component<D>()) op b.at(component<D>()))...);        \
  }                                                                                                \
  HCAMP_CPU_AMP Self& operator op##=(const Self & other) {                                         \
    Self& self = static_cast<Self&>(*this);                                                        \
    return self = self op other;                                                                   \
  }

#define HCAMP_UNARY_OPERATOR(op)                                                                   \
  HCAMP_CPU_AMP Self operator op() const {                                                         \
    const Self& self = static_cast<const Self&>(*this);                                            \
    return Self(static_cast<built_in<T>>(op self.at(component<D>()))...);                          \
  }

#define HCAMP_STEP_OPERATOR(op, assignment)                                                        \
  HCAMP_CPU_AMP Self& operator op() { return *this assignment Self(static_cast<T>(1)); }           \
  HCAMP_CPU_AMP Self operator op(int) {                                                            \
    const Self previous = static_cast<Self&>(*this);                                               \
    operator op();                                                                                 \
    return previous;                                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <class Self, class T, class Positions> struct arithmetic_operators;

template <class Self, class T, int... D> struct arithmetic_operators<Self, T, dimensions<D...>> {
  HCAMP_BINARY_OPERATOR(+)
  HCAMP_BINARY_OPERATOR(-)
  HCAMP_BINARY_OPERATOR(*)
  HCAMP_BINARY_OPERATOR(/)
  HCAMP_STEP_OPERATOR(++, +=)
  HCAMP_STEP_OPERATOR(--, -=)

  HCAMP_CPU_AMP friend bool operator==(const Self& a, const Self& b) {
    return detail::all_true((a.at(component<D>()) == b.at(component<D>()))...);
  }
  HCAMP_CPU_AMP friend bool operator!=(const Self& a, const Self& b) { return !(a == b); }
};

template <class Self, class T, class Positions, bool = std::is_integral<T>::value>
struct integer_operators {};

template <class Self, class T, int... D> struct integer_operators<Self, T, dimensions<D...>, true> {
  HCAMP_BINARY_OPERATOR(%)
  HCAMP_BINARY_OPERATOR(^)
  HCAMP_BINARY_OPERATOR(|)
  HCAMP_BINARY_OPERATOR(&)
  HCAMP_BINARY_OPERATOR(<<)
  HCAMP_BINARY_OPERATOR(>>)
  HCAMP_UNARY_OPERATOR(~)
};

template <class Self, class T, class Positions, bool IsSigned = (static_cast<T>(-1) < 0)>
struct signed_operators {};

template <class Self, class T, int... D> struct signed_operators<Self, T, dimensions<D...>, true> {
  HCAMP_UNARY_OPERATOR(-)
};

template <class Self, class T, int N>
struct vector_operators : arithmetic_operators<Self, T, dimensions_of<N>>,
                          integer_operators<Self, T, dimensions_of<N>>,
                          signed_operators<Self, T, dimensions_of<N>> {};

#undef HCAMP_BINARY_OPERATOR
#undef HCAMP_UNARY_OPERATOR
#undef HCAMP_STEP_OPERATOR

} // namespace detail
} // namespace hcamp
