/// \file
/// hc::tiled_index. Part of hc.hpp, which defines index and tile_barrier first.
#pragma once

#include <hcamp/core/detail/thread_index.h>

namespace hc {

/// Where a thread of a tiled launch of rank N is.
template <int N = 3> class tiled_index {
public:
  static const int rank = N;

  const index<N> global;      ///< In the whole extent.
  const index<N> local;       ///< Within the tile.
  const index<N> tile;        ///< The tile's place among the tiles.
  const index<N> tile_origin; ///< The global index of the tile's first thread.
  const index<N> tile_dim;    ///< The sizes of this tile, which may be cut short.
  const tile_barrier barrier;

  HCAMP_CPU_AMP operator index<N>() const { return global; }

private:
  friend hcamp::detail::internals;

  HCAMP_CPU_AMP tiled_index(hcamp::detail::internal,
                            const hcamp::detail::tile_position<N>& position)
      : global(position.global.at), local(position.local.at), tile(position.tile.at),
        tile_origin(position.origin.at), tile_dim(position.size.at),
        barrier(hcamp::detail::internals::make<tile_barrier>()) {}
};

template <int N> const int tiled_index<N>::rank;

} // namespace hc
