/// \file
/// Concurrency::tiled_index. Part of amp.h, which defines index and tile_barrier first.
#pragma once

#include <hcamp/amp/tile_shape.h>
#include <hcamp/core/detail/thread_index.h>

namespace Concurrency {

/// Where a thread of a tiled launch is.
template <int D0, int D1 = 0, int D2 = 0> class tiled_index {
  using shape = hcamp::detail::tile_shape<D0, D1, D2>;

public:
  static const int rank = shape::rank;
  static const int tile_dim0 = D0;
  static const int tile_dim1 = D1;
  static const int tile_dim2 = D2;

  const index<rank> global;      ///< In the whole extent.
  const index<rank> local;       ///< Within the tile.
  const index<rank> tile;        ///< The tile's place among the tiles.
  const index<rank> tile_origin; ///< The global index of the tile's first thread.
  const tile_barrier barrier;

  HCAMP_CPU_AMP tiled_index(const index<rank>& global_index, const index<rank>& local_index,
                            const index<rank>& tile_index, const index<rank>& origin,
                            const tile_barrier& shared_barrier)
      : global(global_index), local(local_index), tile(tile_index), tile_origin(origin),
        barrier(shared_barrier) {}

  HCAMP_CPU_AMP operator index<rank>() const { return global; }

  HCAMP_CPU_AMP extent<rank> get_tile_extent() const { return extent<rank>(shape::sizes().at); }

  __declspec(property(get = get_tile_extent)) extent<rank> tile_extent;

private:
  friend hcamp::detail::internals;

  HCAMP_CPU_AMP tiled_index(hcamp::detail::internal,
                            const hcamp::detail::tile_position<rank>& position)
      : tiled_index(index<rank>(position.global.at), index<rank>(position.local.at),
                    index<rank>(position.tile.at), index<rank>(position.origin.at),
                    hcamp::detail::internals::make<tile_barrier>()) {}
};

template <int D0, int D1, int D2> const int tiled_index<D0, D1, D2>::rank;
template <int D0, int D1, int D2> const int tiled_index<D0, D1, D2>::tile_dim0;
template <int D0, int D1, int D2> const int tiled_index<D0, D1, D2>::tile_dim1;
template <int D0, int D1, int D2> const int tiled_index<D0, D1, D2>::tile_dim2;

} // namespace Concurrency
