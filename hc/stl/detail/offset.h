/// \file
/// std::offset, of the proposal N4494. Kernels can use all of it.
#pragma once

#include <hcamp/core/detail/traits.h>

#include <cstddef>

namespace hcamp {
namespace detail {

/// What offset and bounds have in common.
template <class Self, std::size_t Rank> class wide_coordinates {
  static_assert(Rank > 0, "the rank of an offset, bounds or view must be at least 1");

public:
  static constexpr std::size_t rank = Rank;
  using reference = std::ptrdiff_t&;
  using const_reference = const std::ptrdiff_t&;
  using size_type = std::size_t;
  using value_type = std::ptrdiff_t;

  constexpr wide_coordinates() noexcept : values_() {}

  template <class... Values, if_ints<Rank, Values...> = 0>
  constexpr wide_coordinates(Values... values) noexcept
      : values_{static_cast<value_type>(values)...} {}

  reference operator[](size_type dimension) { return values_[dimension]; }
  constexpr const_reference operator[](size_type dimension) const { return values_[dimension]; }

  friend bool operator==(const Self& a, const Self& b) noexcept {
    bool is_equal = true;
    for (size_type d = 0; d < Rank; ++d)
      is_equal &= a[d] == b[d];
    return is_equal;
  }
  friend bool operator!=(const Self& a, const Self& b) noexcept { return !(a == b); }

  Self& operator*=(value_type factor) {
    for (value_type& value : values_)
      value *= factor;
    return static_cast<Self&>(*this);
  }

  Self& operator/=(value_type divisor) {
    for (value_type& value : values_)
      value /= divisor;
    return static_cast<Self&>(*this);
  }

  friend Self operator*(Self a, value_type factor) { return a *= factor; }
  friend Self operator*(value_type factor, Self a) { return a *= factor; }
  friend Self operator/(Self a, value_type divisor) { return a /= divisor; }

protected:
  template <class Step> Self& add(const Step& step) {
    for (size_type d = 0; d < Rank; ++d)
      values_[d] += step[d];
    return static_cast<Self&>(*this);
  }

private:
  value_type values_[Rank];
};

#if __cplusplus < 201703L
template <class Self, std::size_t Rank> constexpr std::size_t wide_coordinates<Self, Rank>::rank;
#endif

} // namespace detail
} // namespace hcamp

namespace std {

/// A position, or a step, in Rank dimensions.
template <size_t Rank> class offset : public hcamp::detail::wide_coordinates<offset<Rank>, Rank> {
  template <size_t R> using if_linear = hcamp::detail::only_if<R == 1>;

public:
  using hcamp::detail::wide_coordinates<offset, Rank>::wide_coordinates;

  offset operator+() const noexcept { return *this; }
  offset operator-() const { return *this * -1; }

  offset& operator+=(const offset& step) { return this->add(step); }
  offset& operator-=(const offset& step) { return this->add(-step); }
  friend offset operator+(offset a, const offset& b) { return a += b; }
  friend offset operator-(offset a, const offset& b) { return a -= b; }

  template <size_t R = Rank, if_linear<R> = 0> offset& operator++() { return *this += 1; }
  template <size_t R = Rank, if_linear<R> = 0> offset& operator--() { return *this -= 1; }
  template <size_t R = Rank, if_linear<R> = 0> offset operator++(int) { return ++*this - 1; }
  template <size_t R = Rank, if_linear<R> = 0> offset operator--(int) { return --*this + 1; }
};

} // namespace std
