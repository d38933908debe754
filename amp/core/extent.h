/// \file
/// extent. Included once by each dialect, through types.h.

#include <hcamp/core/detail/coordinates.h>
#include <hcamp/core/detail/traits.h>

namespace HCAMP_DIALECT {

/// A length in each of N dimensions: the shape of an array, a view or a launch.
template <int N> class extent : public hcamp::detail::coordinates<extent<N>, N> {
  using base = hcamp::detail::coordinates<extent, N>;

public:
  /// Every length is 0.
  HCAMP_CPU_AMP constexpr extent() : base() {}

  /// In hc, one integer stands for itself in each dimension.
  template <class Int, hcamp::detail::if_ints<1, Int> = 0>
  HCAMP_CPU_AMP constexpr explicit extent(Int e0) HCAMP_TAKES_LENGTHS(HCAMP_IN_HC ? N : 1)
      : base(hcamp::detail::internal(), static_cast<int>(e0)) {}

  template <class Int, class... Ints,
            hcamp::detail::only_if<(sizeof...(Ints) > 0) &&
                                   hcamp::detail::are_ints<Int, Ints...>::value> = 0>
  HCAMP_CPU_AMP constexpr extent(Int e0, Ints... rest) HCAMP_TAKES_LENGTHS(1 + sizeof...(Ints))
      : base(hcamp::detail::components<N>{{static_cast<int>(e0), static_cast<int>(rest)...}}) {
    static_assert(!HCAMP_IS_STRICT || sizeof...(Ints) < 3,
                  "above rank 3, an extent is built from an array of int");
  }

  /// Reads N lengths. A template, so that a literal 0 is not taken for a null pointer.
  template <class Int, hcamp::detail::if_same_element<Int, int> = 0>
  HCAMP_CPU_AMP constexpr explicit extent(const Int lengths[]) : base(lengths) {}

  /// The product of the lengths. It wraps at 2^32, although arrays and launches may be larger.
  HCAMP_CPU_AMP unsigned size() const {
    return static_cast<unsigned>(hcamp::detail::element_count(this->values_));
  }

  HCAMP_CPU_AMP bool contains(const index<N>& position) const {
    return hcamp::detail::lies_within(hcamp::detail::internals::values(position), this->values_,
                                      hcamp::detail::dimensions_of<N>());
  }

  using base::operator+=;
  using base::operator-=;
  HCAMP_CPU_AMP extent& operator+=(const index<N>& step) { return *this += from_index(step); }
  HCAMP_CPU_AMP extent& operator-=(const index<N>& step) { return *this -= from_index(step); }
  HCAMP_CPU_AMP extent operator+(const index<N>& step) const { return *this + from_index(step); }
  HCAMP_CPU_AMP extent operator-(const index<N>& step) const { return *this - from_index(step); }

#if HCAMP_IN_HC
  /// Takes one tile size for each dimension. They need not divide the lengths.
  template <class... Ints, hcamp::detail::if_ints<N, Ints...> = 0>
  HCAMP_CPU_AMP tiled_extent<N> tile(Ints... sizes) const {
    return tiled_extent<N>(*this, sizes...);
  }

  /// Takes the tile sizes and then the bytes of dynamic group memory that each tile gets.
  template <class... Ints, hcamp::detail::if_ints<N + 1, Ints...> = 0>
  HCAMP_CPU_AMP tiled_extent<N> tile_with_dynamic(Ints... sizes_and_bytes) const {
    return tiled_extent<N>(*this, sizes_and_bytes...);
  }
#else
  /// Takes one tile size for each dimension. A launch throws unless they divide the lengths.
  template <int D0> HCAMP_CPU_AMP tiled_extent<D0> tile() const {
    static_assert(N == 1, "tile<>() takes one size for each dimension of the extent");
    return tiled<tiled_extent<D0>>();
  }

  template <int D0, int D1> HCAMP_CPU_AMP tiled_extent<D0, D1> tile() const {
    static_assert(N == 2 && D1 > 0,
                  "tile<>() takes one positive size for each dimension of the extent");
    return tiled<tiled_extent<D0, D1>>();
  }

  template <int D0, int D1, int D2> HCAMP_CPU_AMP tiled_extent<D0, D1, D2> tile() const {
    static_assert(N == 3 && D2 > 0,
                  "tile<>() takes one positive size for each dimension of the extent");
    return tiled<tiled_extent<D0, D1, D2>>();
  }
#endif

private:
#if !HCAMP_IN_HC
  /// Compiles for any rank, so that a wrong one gets no error but the static_assert.
  template <class Tiled> HCAMP_CPU_AMP Tiled tiled() const {
    Tiled lengths;
    for (int d = 0; d < N; ++d)
      lengths[d] = (*this)[d];
    return lengths;
  }
#endif

  HCAMP_CPU_AMP static extent from_index(const index<N>& position) {
    return extent(hcamp::detail::internals::values(position).at);
  }
};

} // namespace HCAMP_DIALECT
