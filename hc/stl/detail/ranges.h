/// \file
/// A caller's ranges in the form that kernels capture.
#pragma once

#include <hcamp/stl/dispatch.h>

namespace hcamp {
namespace detail {
namespace stl {

template <class Iterator>
using element_of = typename std::remove_reference<decltype(*std::declval<Iterator>())>::type;

/// The elements themselves. The caller synchronizes them when its kernels have been launched.
template <class Iterator> hc::array_view<element_of<Iterator>> view_of(Iterator first, int count) {
  return {count, std::addressof(*first)};
}

/// Elements that are only read. It gives copies, so that a function can take them by reference
/// to non-const, as it could from the iterator, and yet nothing is written back.
template <class Iterator> class input {
public:
  using element = element_of<Iterator>;

  input(Iterator first, int count) : elements_(count, std::addressof(*first)) {}
  value_of<Iterator> operator[](int i) const { return elements_[i]; }

private:
  hc::array_view<const value_of<Iterator>> elements_;
};

template <std::size_t Rank> class input<std::bounds_iterator<Rank>> {
public:
  using element = value_of<std::bounds_iterator<Rank>>;

  input(const std::bounds_iterator<Rank>& first, int) : first_(first) {}
  element operator[](int i) const { return first_[i]; }

private:
  std::bounds_iterator<Rank> first_;
};

/// A function of the elements of one range. Each call has its own copy of the function, whose
/// operator need not be const.
template <class Iterator, class Function> struct mapped {
  auto operator[](int i) const
      -> decayed<decltype(std::declval<Function&>()(*std::declval<Iterator>()))> {
    typename input<Iterator>::element value = elements[i];
    Function own = function;
    return own(value);
  }

  input<Iterator> elements;
  Function function;
};

/// The same, for two ranges.
template <class Left, class Right, class Function> struct zipped {
  auto operator[](int i) const
      -> decayed<decltype(std::declval<Function&>()(*std::declval<Left>(),
                                                    *std::declval<Right>()))> {
    typename input<Left>::element first = left[i];
    typename input<Right>::element second = right[i];
    Function own = function;
    return own(first, second);
  }

  input<Left> left;
  input<Right> right;
  Function function;
};

// The default operations. C++11's function objects take only one type.

struct unchanged {
  template <class T> T&& operator()(T&& value) const { return std::forward<T>(value); }
};

struct plus {
  template <class A, class B> auto operator()(const A& a, const B& b) const -> decltype(a + b) {
    return a + b;
  }
};

struct times {
  template <class A, class B> auto operator()(const A& a, const B& b) const -> decltype(a * b) {
    return a * b;
  }
};

struct less {
  template <class A, class B> bool operator()(A&& a, B&& b) const { return a < b; }
};

} // namespace stl
} // namespace detail
} // namespace hcamp
