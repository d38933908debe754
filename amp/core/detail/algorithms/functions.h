/// \file
/// The default operations, and the sources that kernels read: whatever has an operator[].
///
/// Nothing here asks for the type that a user's function gives, since the host cannot see one that
/// is only for kernels.
#pragma once

#include <hcamp/core/detail/restrictions.h>
#include <hcamp/core/detail/traits.h>

namespace hcamp {

/// The default operation of reductions and scans.
struct plus {
  template <class T> HCAMP_CPU_AMP T operator()(const T& a, const T& b) const {
    return static_cast<T>(a + b);
  }
};

namespace detail {
namespace algorithms {

template <class T, only_if<std::is_floating_point<T>::value> = 0>
HCAMP_CPU_AMP bool only_second_is_nan(T a, T b) {
  return a == a && b != b; // NOLINT(misc-redundant-expression)
}

template <class T, only_if<!std::is_floating_point<T>::value> = 0>
HCAMP_CPU_AMP bool only_second_is_nan(const T&, const T&) {
  return false;
}

} // namespace algorithms
} // namespace detail

/// The order of `<`, with each NaN after all numbers.
struct ascending {
  template <class T> HCAMP_CPU_AMP bool operator()(T a, T b) const {
    return a < b || detail::algorithms::only_second_is_nan(a, b);
  }
};

/// The opposite order, but again with each NaN after all numbers.
struct descending {
  template <class T> HCAMP_CPU_AMP bool operator()(T a, T b) const {
    return b < a || detail::algorithms::only_second_is_nan(a, b);
  }
};

namespace detail {
namespace algorithms {

template <class T, class From> HCAMP_AMP T converted(const From& value) {
  return static_cast<T>(value); // NOLINT(bugprone-signed-char-misuse): these are numbers.
}

template <class Function> HCAMP_AMP Function own_copy(const Function& function) {
  static_assert(std::is_class<Function>::value,
                "a kernel cannot call a pointer to a function; pass a lambda that calls it");
  return function;
}

/// Calls a copy of the function with copies of the values, so that it may change any of them.
template <class Result, class Function, class... Values>
HCAMP_AMP Result call(const Function& function, Values... values) {
  Function own = algorithms::own_copy(function);
  return static_cast<Result>(own(values...));
}

struct unchanged {
  template <class T> HCAMP_AMP T operator()(const T& value) const { return value; }
};

template <class Predicate> struct one_if {
  template <class T> HCAMP_AMP int operator()(const T& value) const {
    return algorithms::call<bool>(predicate, value) ? 1 : 0;
  }

  Predicate predicate;
};

template <class T> struct constant {
  template <class Position> HCAMP_AMP const T& operator[](const Position&) const { return value; }

  T value;
};

template <class T, class Function, class Source> struct mapped {
  template <class Position> HCAMP_AMP T operator[](const Position& at) const {
    return algorithms::call<T>(function, source[at]);
  }

  Source source;
  Function function;
};

template <class T, class Function, class Left, class Right> struct zipped {
  template <class Position> HCAMP_AMP T operator[](const Position& at) const {
    return algorithms::call<T>(function, left[at], right[at]);
  }

  Left left;
  Right right;
  Function function;
};

/// The source whose elements are a function of those of others, converted to T.
template <class T, class Function, class Source>
mapped<T, Function, Source> map(const Function& function, const Source& source) {
  return {source, function};
}

template <class T, class Function, class Left, class Right>
zipped<T, Function, Left, Right> map(const Function& function, const Left& left,
                                     const Right& right) {
  return {left, right, function};
}

} // namespace algorithms
} // namespace detail
} // namespace hcamp
