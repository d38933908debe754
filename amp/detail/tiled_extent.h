/// \file
/// Concurrency::tiled_extent. Part of amp.h, which defines extent first.
#pragma once

#include <hcamp/amp/tile_shape.h>

namespace Concurrency {

/// An extent divided into tiles of D0, D0 by D1, or D0 by D1 by D2 threads.
template <int D0, int D1, int D2>
class tiled_extent : public extent<hcamp::detail::tile_shape<D0, D1, D2>::rank> {
  using shape = hcamp::detail::tile_shape<D0, D1, D2>;
  using extent_type = Concurrency::extent<shape::rank>;

public:
  static const int tile_dim0 = D0;
  static const int tile_dim1 = D1;
  static const int tile_dim2 = D2;

  HCAMP_CPU_AMP constexpr tiled_extent() : extent_type() {}
  HCAMP_CPU_AMP constexpr tiled_extent(const extent_type& lengths) : extent_type(lengths) {}

  HCAMP_CPU_AMP extent_type get_tile_extent() const { return extent_type(shape::sizes().at); }

  __declspec(property(get = get_tile_extent)) extent_type tile_extent;

  /// Rounds each length up to whole tiles. The kernel must keep the added threads off the data.
  HCAMP_CPU_AMP tiled_extent pad() const {
    const extent_type sizes = get_tile_extent();
    tiled_extent padded = truncate();
    for (unsigned d = 0; d < shape::rank; ++d)
      padded[d] += padded[d] < (*this)[d] ? sizes[d] : 0;
    return padded;
  }

  /// Rounds each length down to whole tiles.
  HCAMP_CPU_AMP tiled_extent truncate() const {
    const extent_type sizes = get_tile_extent();
    tiled_extent whole_tiles = *this;
    for (unsigned d = 0; d < shape::rank; ++d)
      whole_tiles[d] -= whole_tiles[d] % sizes[d];
    return whole_tiles;
  }
};

template <int D0, int D1, int D2> const int tiled_extent<D0, D1, D2>::tile_dim0;
template <int D0, int D1, int D2> const int tiled_extent<D0, D1, D2>::tile_dim1;
template <int D0, int D1, int D2> const int tiled_extent<D0, D1, D2>::tile_dim2;

} // namespace Concurrency
