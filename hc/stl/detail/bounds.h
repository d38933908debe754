/// \file
/// std::bounds and its iterator, of the proposal N4494. Kernels can use all of it.
#pragma once

#include <hcamp/stl/offset.h>

#include <iterator>

namespace std {

template <size_t Rank> class bounds_iterator;

/// A length in each of Rank dimensions, and the range of the offsets within them.
template <size_t Rank> class bounds : public hcamp::detail::wide_coordinates<bounds<Rank>, Rank> {
public:
  using iterator = bounds_iterator<Rank>;
  using const_iterator = iterator;

  using hcamp::detail::wide_coordinates<bounds, Rank>::wide_coordinates;

  size_t size() const noexcept {
    size_t product = 1;
    for (size_t d = 0; d < Rank; ++d)
      product *= static_cast<size_t>((*this)[d]);
    return product;
  }

  bool contains(const offset<Rank>& position) const noexcept {
    bool is_within = true;
    for (size_t d = 0; d < Rank; ++d)
      is_within &= position[d] >= 0 && position[d] < (*this)[d];
    return is_within;
  }

  iterator begin() const noexcept { return iterator(*this, 0); }
  iterator end() const noexcept { return iterator(*this, static_cast<ptrdiff_t>(size())); }

  bounds& operator+=(const offset<Rank>& step) { return this->add(step); }
  bounds& operator-=(const offset<Rank>& step) { return this->add(-step); }
  friend bounds operator+(bounds lengths, const offset<Rank>& step) { return lengths += step; }
  friend bounds operator+(const offset<Rank>& step, bounds lengths) { return lengths += step; }
  friend bounds operator-(bounds lengths, const offset<Rank>& step) { return lengths -= step; }
};

/// Visits the offsets in row-major order.
template <size_t Rank> class bounds_iterator {
  using self = bounds_iterator;

public:
  using iterator_category = random_access_iterator_tag;
  using value_type = offset<Rank>;
  using difference_type = ptrdiff_t;
  using reference = const offset<Rank>;

  struct pointer {
    const offset<Rank>* operator->() const { return &position; }
    offset<Rank> position;
  };

  bounds_iterator() = default;

  value_type operator*() const {
    offset<Rank> position;
    ptrdiff_t rest = number_;
    for (size_t d = Rank - 1; d > 0; --d) {
      position[d] = rest % lengths_[d];
      rest /= lengths_[d];
    }
    position[0] = rest;
    return position;
  }

  pointer operator->() const { return {**this}; }
  value_type operator[](ptrdiff_t steps) const { return *(*this + steps); }

  self& operator+=(ptrdiff_t steps) { return *this = *this + steps; }
  self& operator-=(ptrdiff_t steps) { return *this += -steps; }
  self& operator++() { return *this += 1; }
  self& operator--() { return *this -= 1; }
  self operator++(int) { return ++*this - 1; }
  self operator--(int) { return --*this + 1; }

  friend self operator+(const self& a, ptrdiff_t steps) { return {a.lengths_, a.number_ + steps}; }
  friend self operator+(ptrdiff_t steps, const self& a) { return a + steps; }
  friend self operator-(const self& a, ptrdiff_t steps) { return a + -steps; }
  friend ptrdiff_t operator-(const self& a, const self& b) { return a.number_ - b.number_; }

  friend bool operator==(const self& a, const self& b) { return a - b == 0; }
  friend bool operator!=(const self& a, const self& b) { return a - b != 0; }
  friend bool operator<(const self& a, const self& b) { return a - b < 0; }
  friend bool operator<=(const self& a, const self& b) { return a - b <= 0; }
  friend bool operator>(const self& a, const self& b) { return a - b > 0; }
  friend bool operator>=(const self& a, const self& b) { return a - b >= 0; }

private:
  friend bounds<Rank>;

  bounds_iterator(const bounds<Rank>& lengths, ptrdiff_t number)
      : lengths_(lengths), number_(number) {}

  bounds<Rank> lengths_;
  ptrdiff_t number_ = 0;
};

} // namespace std
