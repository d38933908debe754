/// \file
/// hc::tiled_extent. Part of hc.hpp, which defines extent first.
#pragma once

#include <hcamp/core/detail/traits.h>

namespace hc {

/// An extent of rank N, divided into tiles whose sizes are chosen at run time.
template <int N> class tiled_extent : public extent<N> {
  static_assert(N <= 3, "a tiled_extent has at most 3 dimensions");

  template <int Count, class... Ints>
  using if_ints_and_maybe_bytes =
      hcamp::detail::only_if<(sizeof...(Ints) == Count || sizeof...(Ints) == Count + 1) &&
                             hcamp::detail::are_ints<Ints...>::value>;

public:
  int tile_dim[N] = {};

  HCAMP_CPU_AMP tiled_extent() : extent<N>() {}

  /// Takes N tile sizes and then, optionally, the bytes of dynamic group memory.
  template <class... Ints, if_ints_and_maybe_bytes<N, Ints...> = 0>
  HCAMP_CPU_AMP tiled_extent(const extent<N>& lengths, Ints... sizes) : extent<N>(lengths) {
    const int given[N + 1] = {static_cast<int>(sizes)...};
    for (int d = 0; d < N; ++d)
      tile_dim[d] = given[d];
    dynamic_bytes_ = static_cast<unsigned>(given[N]);
  }

  /// Takes N lengths, N tile sizes and then, optionally, the bytes of dynamic group memory.
  template <class... Ints, if_ints_and_maybe_bytes<2 * N, Ints...> = 0>
  HCAMP_CPU_AMP tiled_extent(Ints... lengths_and_sizes) {
    const int given[2 * N + 1] = {static_cast<int>(lengths_and_sizes)...};
    for (unsigned d = 0; d < N; ++d) {
      (*this)[d] = given[d];
      tile_dim[d] = given[N + d];
    }
    dynamic_bytes_ = static_cast<unsigned>(given[2 * N]);
  }

  /// The bytes that each tile finds at get_dynamic_group_segment_base_pointer().
  HCAMP_CPU_AMP unsigned get_dynamic_group_segment_size() const { return dynamic_bytes_; }
  HCAMP_CPU_AMP void set_dynamic_group_segment_size(unsigned bytes) { dynamic_bytes_ = bytes; }

private:
  unsigned dynamic_bytes_ = 0;
};

} // namespace hc
