/// \file
/// Reductions and scans across a tile, for use in kernels of either dialect.
///
/// Each holds barriers, so all threads of the tile must make the call. The threads count in
/// row-major order, and the operation need not be commutative.
#pragma once

#include <hcamp/core/detail/algorithms/across_tile.h>

namespace hcamp {
namespace detail {
namespace algorithms {

/// hc's tiles get their sizes at run time.
template <class TiledIndex, class = void> struct tile_of {
  static constexpr int most_threads = HCAMP_MAX_TILE_THREADS;

  HCAMP_AMP static components<TiledIndex::rank> lengths(const TiledIndex& position) {
    return internals::values(position.tile_dim);
  }
};

template <class TiledIndex> struct tile_of<TiledIndex, decltype(void(TiledIndex::tile_dim0))> {
  static constexpr int most_threads = TiledIndex::tile_dim0 *
                                      (TiledIndex::rank > 1 ? TiledIndex::tile_dim1 : 1) *
                                      (TiledIndex::rank > 2 ? TiledIndex::tile_dim2 : 1);

  HCAMP_AMP static components<TiledIndex::rank> lengths(const TiledIndex& position) {
    return internals::values(position.get_tile_extent());
  }
};

template <class TiledIndex> HCAMP_AMP int thread_in_tile(const TiledIndex& position) {
  return static_cast<int>(
      detail::row_major(internals::values(position.local), tile_of<TiledIndex>::lengths(position)));
}

template <class TiledIndex> HCAMP_AMP int threads_in_tile(const TiledIndex& position) {
  return static_cast<int>(detail::element_count(tile_of<TiledIndex>::lengths(position)));
}

template <class TiledIndex, class T, class Operation>
HCAMP_AMP partial_sums<T> scan_tile(const TiledIndex& position, const T& value,
                                    const Operation& operation) {
  return algorithms::scan_across<tile_of<TiledIndex>::most_threads>(
      algorithms::thread_in_tile(position), algorithms::threads_in_tile(position), value,
      operation);
}

} // namespace algorithms
} // namespace detail

/// Gives each thread the sum of the values of all.
template <class TiledIndex, class T, class Operation = plus>
HCAMP_AMP T tile_reduce(const TiledIndex& position, T value, Operation operation = Operation()) {
  namespace own = detail::algorithms;
  return own::reduce_across<own::tile_of<TiledIndex>::most_threads>(
      own::thread_in_tile(position), own::threads_in_tile(position), value, operation);
}

/// The sum of the earlier threads' values and the caller's.
template <class TiledIndex, class T, class Operation = plus>
HCAMP_AMP T tile_inclusive_scan(const TiledIndex& position, T value,
                                Operation operation = Operation()) {
  return detail::algorithms::scan_tile(position, value, operation).through;
}

/// The sum of `initial` and the earlier threads' values.
template <class TiledIndex, class T, class Operation = plus>
HCAMP_AMP T tile_exclusive_scan(const TiledIndex& position, T value,
                                detail::undeduced<T> initial = T(),
                                Operation operation = Operation()) {
  namespace own = detail::algorithms;
  const T before = own::scan_tile(position, value, operation).before;
  return own::thread_in_tile(position) == 0 ? initial : own::call<T>(operation, initial, before);
}

} // namespace hcamp
