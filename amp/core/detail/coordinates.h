/// \file
/// The members and operators that index and extent have in common.
#pragma once

#include <hcamp/core/detail/components.h>
#include <hcamp/core/detail/internals.h>

namespace hcamp {
namespace detail {

template <class Self, int N, class = dimensions_of<N>> class coordinates;

/// Every operator works component by component; an int stands for itself in each dimension.
template <class Self, int N, int... D> class coordinates<Self, N, dimensions<D...>> {
  static_assert(N > 0, "the rank of an index or extent must be at least 1");

public:
  static const int rank = N;
  using value_type = int;

  HCAMP_CPU_AMP constexpr int operator[](unsigned dimension) const { return values_.at[dimension]; }
  HCAMP_CPU_AMP int& operator[](unsigned dimension) { return values_.at[dimension]; }

  HCAMP_CPU_AMP friend bool operator==(const Self& a, const Self& b) {
    return detail::all_true((a[D] == b[D])...);
  }
  HCAMP_CPU_AMP friend bool operator!=(const Self& a, const Self& b) { return !(a == b); }

  HCAMP_CPU_AMP friend Self operator+(const Self& a, const Self& b) {
    return from({{(a[D] + b[D])...}});
  }
  HCAMP_CPU_AMP friend Self operator-(const Self& a, const Self& b) {
    return from({{(a[D] - b[D])...}});
  }

  HCAMP_CPU_AMP friend Self operator+(const Self& a, int b) { return from({{(a[D] + b)...}}); }
  HCAMP_CPU_AMP friend Self operator-(const Self& a, int b) { return from({{(a[D] - b)...}}); }
  HCAMP_CPU_AMP friend Self operator*(const Self& a, int b) { return from({{(a[D] * b)...}}); }
  HCAMP_CPU_AMP friend Self operator/(const Self& a, int b) { return from({{(a[D] / b)...}}); }
  HCAMP_CPU_AMP friend Self operator%(const Self& a, int b) { return from({{(a[D] % b)...}}); }

  HCAMP_CPU_AMP friend Self operator+(int a, const Self& b) { return from({{(a + b[D])...}}); }
  HCAMP_CPU_AMP friend Self operator-(int a, const Self& b) { return from({{(a - b[D])...}}); }
  HCAMP_CPU_AMP friend Self operator*(int a, const Self& b) { return from({{(a * b[D])...}}); }
  HCAMP_CPU_AMP friend Self operator/(int a, const Self& b) { return from({{(a / b[D])...}}); }
  HCAMP_CPU_AMP friend Self operator%(int a, const Self& b) { return from({{(a % b[D])...}}); }

  HCAMP_CPU_AMP Self& operator+=(const Self& other) { return self() = self() + other; }
  HCAMP_CPU_AMP Self& operator-=(const Self& other) { return self() = self() - other; }
  HCAMP_CPU_AMP Self& operator+=(int value) { return self() = self() + value; }
  HCAMP_CPU_AMP Self& operator-=(int value) { return self() = self() - value; }
  HCAMP_CPU_AMP Self& operator*=(int value) { return self() = self() * value; }
  HCAMP_CPU_AMP Self& operator/=(int value) { return self() = self() / value; }
  HCAMP_CPU_AMP Self& operator%=(int value) { return self() = self() % value; }

  HCAMP_CPU_AMP Self& operator++() { return *this += 1; }
  HCAMP_CPU_AMP Self& operator--() { return *this -= 1; }
  HCAMP_CPU_AMP Self operator++(int) { return ++*this - 1; }
  HCAMP_CPU_AMP Self operator--(int) { return --*this + 1; }

private:
  friend Self;
  friend internals;

  HCAMP_CPU_AMP constexpr coordinates() : values_() {}
  HCAMP_CPU_AMP constexpr explicit coordinates(const components<N>& values) : values_(values) {}
  HCAMP_CPU_AMP constexpr explicit coordinates(const int* values) : values_{{values[D]...}} {}
  HCAMP_CPU_AMP constexpr coordinates(internal, int value)
      : values_{{(static_cast<void>(D), value)...}} {}

  HCAMP_CPU_AMP static Self from(const components<N>& values) { return Self(values.at); }
  HCAMP_CPU_AMP Self& self() { return static_cast<Self&>(*this); }

  components<N> values_;
};

template <class Self, int N, int... D> const int coordinates<Self, N, dimensions<D...>>::rank;

} // namespace detail
} // namespace hcamp
