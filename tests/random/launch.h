/// \file
/// Runs a generated kernel on an accelerator: through C++ AMP if its tile is fixed, else through
/// hc.
#pragma once

#include "random/kernel_data.h"

#include <amp.h>
#include <hc.hpp>

namespace random_kernels {

struct untiled_thread {
  template <class T> void update(operation how, T& cell, T value) const [[hc]] {
    switch (how) {
    case operation::add:
      return void(hc::atomic_fetch_add(&cell, value));
    case operation::sub:
      return void(hc::atomic_fetch_sub(&cell, value));
    case operation::min:
      return void(hc::atomic_fetch_min(&cell, value));
    case operation::max:
      return void(hc::atomic_fetch_max(&cell, value));
    case operation::bit_and:
      return void(hc::atomic_fetch_and(&cell, value));
    case operation::bit_or:
      return void(hc::atomic_fetch_or(&cell, value));
    case operation::bit_xor:
      return void(hc::atomic_fetch_xor(&cell, value));
    }
  }
};

template <class Barrier> struct tiled_thread : untiled_thread {
  const Barrier& barrier;

  void wait() const [[hc]] { barrier.wait(); }
};

template <class Index> triple triple_of(const Index& at) [[hc]] {
  constexpr int rank = Index::rank;
  triple result{0, 0, at[rank - 1]};
  if constexpr (rank > 1)
    result.y = at[rank - 2];
  if constexpr (rank > 2)
    result.z = at[0];
  return result;
}

template <class Extent> Extent extent_of(triple lengths) {
  const int all[] = {lengths.z, lengths.y, lengths.x};
  return Extent(all + 3 - Extent::rank);
}

template <class Kernel, class TiledIndex>
void run_tile_thread(const TiledIndex& t, triple extent, triple tiles, triple lengths,
                     const inputs& in, outputs& out) [[hc]] {
  tile_static tile_memory shared;
  const position p = locate_in_tile(extent, tiles, lengths, triple_of(t.global), triple_of(t.tile),
                                    triple_of(t.local));
  Kernel::run(tiled_thread<decltype(t.barrier)>{{}, t.barrier}, p, in, out, shared);
}

template <class Kernel>
  requires(Kernel::shape.tiles == tiling::none)
void launch(const hc::accelerator& target, const inputs& host_in, outputs& host_out) {
  constexpr int rank = Kernel::shape.rank;
  const hc::array_view<const inputs> in(1, &host_in);
  const hc::array_view<outputs> out(1, &host_out);
  const launch_shape shape = Kernel::shape;
  hc::parallel_for_each(target.get_default_view(), extent_of<hc::extent<rank>>(shape.extent),
                        [=](hc::index<rank> at) [[hc]] {
                          Kernel::run(untiled_thread{}, locate(shape.extent, triple_of(at)), in[0],
                                      out[0]);
                        });
  out.synchronize();
}

template <class Kernel>
  requires(Kernel::shape.tiles == tiling::run_time)
void launch(const hc::accelerator& target, const inputs& host_in, outputs& host_out) {
  constexpr int rank = Kernel::shape.rank;
  const hc::array_view<const inputs> in(1, &host_in);
  const hc::array_view<outputs> out(1, &host_out);
  const launch_shape shape = Kernel::shape;
  const triple tiles = count_tiles(shape.extent, shape.tile);
  hc::tiled_extent<rank> domain;
  for (int d = 0; d < rank; ++d) {
    domain[d] = extent_of<hc::extent<rank>>(shape.extent)[d];
    domain.tile_dim[d] = extent_of<hc::extent<rank>>(shape.tile)[d];
  }
  hc::parallel_for_each(target.get_default_view(), domain, [=](hc::tiled_index<rank> t) [[hc]] {
    const triple lengths = cut_tile(shape.extent, shape.tile, triple_of(t.tile));
    run_tile_thread<Kernel>(t, shape.extent, tiles, lengths, in[0], out[0]);
  });
  out.synchronize();
}

template <class Kernel>
  requires(Kernel::shape.tiles == tiling::fixed)
void launch(const hc::accelerator& target, const inputs& host_in, outputs& host_out) {
  constexpr int rank = Kernel::shape.rank;
  constexpr int z = Kernel::shape.tile.z, y = Kernel::shape.tile.y, x = Kernel::shape.tile.x;
  constexpr int d0 = rank == 3 ? z : (rank == 2 ? y : x);
  constexpr int d1 = rank == 3 ? y : (rank == 2 ? x : 0);
  constexpr int d2 = rank == 3 ? x : 0;
  const concurrency::array_view<const inputs> in(1, &host_in);
  const concurrency::array_view<outputs> out(1, &host_out);
  const triple extent = Kernel::shape.extent, tiles = count_tiles(extent, Kernel::shape.tile);
  concurrency::parallel_for_each(
      concurrency::accelerator(target.get_device_path()).get_default_view(),
      concurrency::tiled_extent<d0, d1, d2>(extent_of<concurrency::extent<rank>>(extent)),
      [=](concurrency::tiled_index<d0, d1, d2> t)
          restrict(amp) { run_tile_thread<Kernel>(t, extent, tiles, {z, y, x}, in[0], out[0]); });
  out.synchronize();
}

} // namespace random_kernels
