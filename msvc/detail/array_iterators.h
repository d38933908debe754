/// \file
/// stdext's iterators over a plain array.
#pragma once

#include <iterator>
#include <stdexcept>

namespace stdext {

/// Throws std::out_of_range on access outside the array.
template <class Pointer> class checked_array_iterator {
  using traits = std::iterator_traits<Pointer>;
  using self = checked_array_iterator;

public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = typename traits::value_type;
  using difference_type = typename traits::difference_type;
  using pointer = Pointer;
  using reference = typename traits::reference;

  checked_array_iterator() = default;
  checked_array_iterator(Pointer array, std::size_t size, std::size_t position = 0)
      : array_(array), size_(size), position_(position) {}

  Pointer base() const { return array_ + position_; }
  Pointer operator->() const { return &**this; }
  reference operator*() const { return (*this)[0]; }
  reference operator[](difference_type offset) const {
    if (static_cast<std::size_t>(position_ + offset) >= size_)
      throw std::out_of_range("hcamp: a checked_array_iterator left its array.");
    return base()[offset];
  }

  self& operator+=(difference_type offset) {
    position_ += offset;
    return *this;
  }
  self& operator-=(difference_type offset) { return *this += -offset; }
  self& operator++() { return *this += 1; }
  self& operator--() { return *this -= 1; }
  self operator++(int) { return ++*this - 1; }
  self operator--(int) { return --*this + 1; }

  friend self operator+(self start, difference_type offset) { return start += offset; }
  friend self operator+(difference_type offset, self start) { return start += offset; }
  friend self operator-(self start, difference_type offset) { return start -= offset; }
  friend difference_type operator-(self a, self b) { return a.base() - b.base(); }
  friend bool operator==(self a, self b) { return a - b == 0; }
  friend bool operator!=(self a, self b) { return a - b != 0; }
  friend bool operator<(self a, self b) { return a - b < 0; }
  friend bool operator>(self a, self b) { return a - b > 0; }
  friend bool operator<=(self a, self b) { return a - b <= 0; }
  friend bool operator>=(self a, self b) { return a - b >= 0; }

private:
  Pointer array_ = nullptr;
  std::size_t size_ = 0;
  difference_type position_ = 0;
};

template <class Pointer>
checked_array_iterator<Pointer> make_checked_array_iterator(Pointer array, std::size_t size,
                                                            std::size_t position = 0) {
  return {array, size, position};
}

template <class Pointer> using unchecked_array_iterator = Pointer;
template <class Pointer> Pointer make_unchecked_array_iterator(Pointer array) { return array; }

} // namespace stdext
