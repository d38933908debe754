/// \file
/// The tile sizes that C++ AMP's tiled_extent and tiled_index carry in their types.
#pragma once

#include <hcamp/core/detail/components.h>

namespace hcamp {
namespace detail {

/// A size of 0 stands for a dimension that the tile does not have.
template <int D0, int D1, int D2> struct tile_shape {
  static_assert(D0 > 0 && D1 >= 0 && D2 >= 0 && (D1 > 0 || D2 == 0), "tile sizes must be positive");

  static constexpr int rank = D2 > 0 ? 3 : (D1 > 0 ? 2 : 1);
  static constexpr int x = rank == 3 ? D2 : (rank == 2 ? D1 : D0);
  static constexpr int y = rank == 3 ? D1 : (rank == 2 ? D0 : 1);
  static constexpr int z = rank == 3 ? D0 : 1;

  HCAMP_CPU_AMP static components<rank> sizes() { return sizes(dimensions_of<rank>()); }

  template <int... D> HCAMP_CPU_AMP static components<rank> sizes(dimensions<D...>) {
    return {{(D == 0 ? D0 : (D == 1 ? D1 : D2))...}};
  }
};

} // namespace detail
} // namespace hcamp
