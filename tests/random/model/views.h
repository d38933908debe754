/// \file
/// Indices, extents and views, as plainly as they can be written.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <type_traits>

namespace random_kernels::on_model {

template <int N> struct index {
  index() = default;
  explicit index(const int* all) { std::copy_n(all, N, at); }
  template <class... Rest> explicit index(int first, Rest... rest) : at{first, int(rest)...} {}

  int operator[](int dimension) const { return at[dimension]; }
  index operator+(index other) const {
    for (int dimension = 0; dimension < N; ++dimension)
      other.at[dimension] += at[dimension];
    return other;
  }

  int at[N] = {};
};

template <int N> struct tiled_domain {
  index<N> lengths, sizes;
};

template <int N> struct extent : index<N> {
  using index<N>::index;

  template <int... Sizes> tiled_domain<N> tile() const { return {*this, index<N>(Sizes...)}; }
  template <class... Rest> tiled_domain<N> tile(int first, Rest... rest) const {
    return {*this, index<N>(first, rest...)};
  }
  bool contains(index<N> place) const {
    for (int dimension = 0; dimension < N; ++dimension)
      if (place[dimension] < 0 || place[dimension] >= this->at[dimension])
        return false;
    return true;
  }
};

/// Otherwise an index out of range is a mistake of the generator.
inline bool may_stray = false;

/// What stands for an element out of range. One statement may hold several.
template <class T> T& stand_in() {
  if (!may_stray) {
    std::fputs("the generator wrote an index out of range\n", stderr);
    std::abort();
  }
  static T zeros[16];
  static unsigned turn = 0;
  return zeros[++turn % 16] = T{};
}

template <class T, int N = 1> struct array_view {
  array_view() = default;
  array_view(extent<N> lengths, T* memory) : data(memory), shape(lengths) {
    for (int dimension = N - 1; dimension >= 0; count *= lengths[dimension--])
      strides.at[dimension] = count;
  }
  template <class Mutable>
  array_view(const array_view<Mutable, N>& other)
      : data(other.data), count(other.count), first(other.first), shape(other.shape),
        strides(other.strides) {}

  extent<N> get_extent() const { return shape; }

  T& operator[](index<N> place) const {
    const long offset = offset_of(place);
    return offset >= 0 && offset < count ? data[offset] : stand_in<std::remove_const_t<T>>();
  }
  template <class... Rest> T& operator()(int i, Rest... rest) const {
    return (*this)[index<N>(i, rest...)];
  }
  decltype(auto) operator[](int i) const {
    if constexpr (N == 1) {
      return (*this)(i);
    } else {
      array_view<T, N - 1> row = moved<N - 1>(offset_of(index<N>(i)));
      for (int dimension = 1; dimension < N; ++dimension) {
        row.shape.at[dimension - 1] = shape[dimension];
        row.strides.at[dimension - 1] = strides[dimension];
      }
      return row;
    }
  }

  array_view section(index<N> origin, extent<N> lengths) const {
    array_view part = *this;
    part.first = offset_of(origin);
    part.shape = lengths;
    return part;
  }
  template <int Rank> array_view<T, Rank> view_as(extent<Rank> lengths) const {
    array_view<T, Rank> folded = moved<Rank>(first);
    folded.shape = lengths;
    folded.strides = array_view<T, Rank>(lengths, data).strides;
    return folded;
  }

  long offset_of(index<N> place) const {
    long offset = first;
    for (int dimension = 0; dimension < N; ++dimension)
      offset += long{place[dimension]} * strides[dimension];
    return offset;
  }
  template <int Rank> array_view<T, Rank> moved(long offset) const {
    array_view<T, Rank> other;
    other.data = data;
    other.count = count;
    other.first = offset;
    return other;
  }

  /// The whole data that the view was cut from.
  T* data = nullptr;
  int count = 1;
  long first = 0;
  extent<N> shape;
  index<N> strides;
};

} // namespace random_kernels::on_model
