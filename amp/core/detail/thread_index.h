/// \file
/// Builds the index or tiled_index that a kernel is called with.
#pragma once

#include <hcamp/core/detail/components.h>
#include <hcamp/core/detail/internals.h>
#include <hcamp/core/detail/primitives.h>
#include <hcamp/kernel_abi.h>

namespace hcamp {
namespace detail {

/// In place of a tile size on every axis.
enum { untiled = 0, tiled_at_run_time = -1 };

template <int Axis> HCAMP_AMP int thread_on_axis() { return __hcamp_thread(Axis); }
template <int Axis> HCAMP_AMP int tile_on_axis() { return __hcamp_tile(Axis); }

/// Divides z by the lengths of the folded dimensions that follow dimension D.
template <int D, int LastFolded> struct unfold {
  HCAMP_AMP static int from(int z, const std::int32_t* lengths) {
    return unfold<D + 1, LastFolded>::from(z, lengths) / lengths[D + 1];
  }
};

template <int D> struct unfold<D, D> {
  HCAMP_AMP static int from(int z, const std::int32_t*) { return z; }
};

/// Component D of an untiled index. All dimensions but the last two share the z axis.
template <int Rank, int D, bool IsOnZ = (D < Rank - 2)> struct untiled_component {
  HCAMP_AMP static int of(const hcamp_grid&) { return thread_on_axis<Rank - 1 - D>(); }
};

template <int Rank, int D> struct untiled_component<Rank, D, true> {
  HCAMP_AMP static int of(const hcamp_grid& grid) {
    const auto* const lengths = reinterpret_cast<const std::int32_t*>(&grid + 1);
    const int outer = unfold<D, Rank - 3>::from(thread_on_axis<2>(), lengths);
    return D == 0 ? outer : outer % lengths[D];
  }
};

/// What either dialect's tiled_index is made from.
template <int Rank> struct tile_position {
  components<Rank> global;
  components<Rank> local;
  components<Rank> tile;
  components<Rank> origin;
  components<Rank> size;
};

template <class Index, int Rank, int TileX, int TileY, int TileZ, class = dimensions_of<Rank>>
struct thread_index;

template <class Index, int Rank, int... D>
struct thread_index<Index, Rank, untiled, untiled, untiled, dimensions<D...>> {
  HCAMP_AMP static Index of(const hcamp_grid& grid) {
    const int position[] = {untiled_component<Rank, D>::of(grid)...};
    return Index(position);
  }
};

template <class Index, int Rank, int TileX, int TileY, int TileZ, int... D>
struct thread_index<Index, Rank, TileX, TileY, TileZ, dimensions<D...>> {
  HCAMP_AMP static Index of(const hcamp_grid& grid) {
    const components<Rank> local = {{thread_on_axis<Rank - 1 - D>()...}};
    const components<Rank> tile = {{tile_on_axis<Rank - 1 - D>()...}};
    const components<Rank> size = {{tile_size<Rank - 1 - D>(grid)...}};
    const components<Rank> origin = {{tile.at[D] * size.at[D]...}};
    const components<Rank> global = {{origin.at[D] + local.at[D]...}};
    const components<Rank> own_size = {
        {cut_short(size.at[D], grid.extent[Rank - 1 - D] - origin.at[D])...}};
    return internals::make<Index>(tile_position<Rank>{global, local, tile, origin, own_size});
  }

  HCAMP_AMP static int cut_short(int size, int rest) { return rest < size ? rest : size; }

  template <int Axis> HCAMP_AMP static int tile_size(const hcamp_grid& grid) {
    constexpr int fixed = Axis == 0 ? TileX : (Axis == 1 ? TileY : TileZ);
    return fixed == tiled_at_run_time ? grid.tile[Axis] : fixed;
  }
};

} // namespace detail
} // namespace hcamp
