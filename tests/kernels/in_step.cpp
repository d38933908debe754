/// \file
/// The lanes of a wavefront see each other's accesses to tile memory in program order.
#include "kernels/per_thread.h"

BOOST_AUTO_TEST_SUITE(in_step)

using namespace hc_test;
using namespace hc;

constexpr int wave = 64;

/// The values of `body(t)`, in tiles of the given size. The last tile may be cut short.
template <class Body> ints run_tiles(const accelerator& target, int size, int tile, Body body) {
  const array_view<int> out(size);
  parallel_for_each(target.get_default_view(),
                    out.get_extent().tile_with_dynamic(tile, tile * sizeof(int)),
                    [=](tiled_index<1> t) [[hc]] { out[t.global] = body(t); });
  return elements_of(out);
}

BOOST_DATA_TEST_CASE(a_scan_needs_no_barrier, kernel_accelerators(), target) {
  const ints sums = run_tiles(target, threads, 2 * wave, [](tiled_index<1> t) [[hc]] {
    tile_static int cells[2 * wave];
    const int me = t.local[0];
    cells[me] = me % wave;
    for (int distance = 1; distance < wave; distance *= 2)
      if (me % wave >= distance)
        cells[me] += cells[me - distance];
    return cells[me];
  });
  CHECK_ELEMENTS(sums, tabulate(threads, [](int i) { return i % wave * (i % wave + 1) / 2; }));
}

BOOST_DATA_TEST_CASE(a_tree_in_dynamic_memory_ends_in_one_wavefront, kernel_accelerators(),
                     target) {
  const ints sums = run_tiles(target, 8 * wave, 4 * wave, [](tiled_index<1> t) [[hc]] {
    int* const cells = static_cast<int*>(get_dynamic_group_segment_base_pointer());
    const int me = t.local[0];
    cells[me] = t.global[0];
    int half = t.tile_dim[0] / 2;
    for (; half >= wave; half /= 2) {
      t.barrier.wait();
      if (me < half)
        cells[me] += cells[me + half];
    }
    if (me < wave)
      for (volatile int* const last = cells; half > 0; half /= 2)
        last[me] = last[me] + last[me ^ half];
    t.barrier.wait();
    return cells[me % wave];
  });
  CHECK_ELEMENTS(sums, tabulate(8 * wave, [](int i) { return i < 256 ? 255 * 128 : 767 * 128; }));
}

BOOST_DATA_TEST_CASE(no_access_is_optimised_away, kernel_accelerators(), target) {
  const ints seen = run_tiles(target, wave, wave, [](tiled_index<1> t) [[hc]] {
    tile_static int cells[wave + 1];
    const int me = t.local[0];
    cells[me] = 1;
    cells[me + 1] = 2;
    const int overwritten = cells[me];
    cells[me] = 3;
    const int passing = cells[me + 1];
    cells[me] = 4;
    return 10 * overwritten + passing;
  });
  CHECK_ELEMENTS(seen, tabulate(wave, [](int i) { return i == 0 ? 13 : i == 63 ? 22 : 23; }));
}

BOOST_DATA_TEST_CASE(lanes_meet_again_after_branches_and_loops, kernel_accelerators(), target) {
  const auto turns = [](int lane) { return lane * 7 % 5; };
  const ints seen = run_tiles(target, 2 * wave, 2 * wave, [=](tiled_index<1> t) [[hc]] {
    tile_static int cells[2 * wave];
    const int me = t.local[0];
    if (me % 2 == 1)
      cells[me] = cells[me - 1] = me;
    if (me % 2 == 0)
      cells[me] += cells[me + 1];
    for (int round = 0; round < t.tile_dim[0] / wave; ++round) {
      for (int turn = 0; turn < turns(me); ++turn)
        cells[me] = (cells[me] + cells[me ^ 33]) % 1000;
      cells[me] = cells[me ^ 63] + __shfl_xor(me, 1);
    }
    return cells[me ^ 5];
  });
  ints cells = tabulate(2 * wave, [](int i) { return i % 2 == 1 ? i : 2 * i + 2; });
  for (int round = 0; round < 2; ++round) {
    for (int turn = 0; turn < 4; ++turn)
      cells = tabulate(2 * wave, [&](int i) {
        return turn < turns(i) ? (cells[i] + cells[i ^ 33]) % 1000 : cells[i];
      });
    cells = tabulate(2 * wave, [&](int i) { return cells[i ^ 63] + (i ^ 1); });
  }
  CHECK_ELEMENTS(seen, tabulate(2 * wave, [&](int i) { return cells[i ^ 5]; }));
}

BOOST_DATA_TEST_CASE(atomics_and_structures_keep_their_order, kernel_accelerators(), target) {
  struct pair {
    int first, second;
  };
  const ints seen = run_tiles(target, wave, wave, [](tiled_index<1> t) [[hc]] {
    tile_static pair pairs[wave];
    tile_static int count;
    const int me = t.local[0];
    if (me == 40)
      count = 0;
    atomic_fetch_add(&count, 1);
    pairs[me] = {me, count};
    pairs[me] = pairs[wave - 1 - me];
    return pairs[me].first * pairs[me].second;
  });
  CHECK_ELEMENTS(seen, tabulate(wave, [](int i) { return (wave - 1 - i) * wave; }));
}

BOOST_DATA_TEST_CASE(a_wavefront_spans_rows, kernel_accelerators(), target) {
  const array_view<int, 3> out(2, 8, 8);
  parallel_for_each(target.get_default_view(), out.get_extent().tile(2, 8, 8),
                    [=](tiled_index<3> t) [[hc]] {
                      tile_static int block[2][8][8];
                      block[t.local[0]][t.local[1]][t.local[2]] = 8 * t.local[1] + t.local[2];
                      out[t.global] = block[t.local[0]][t.local[2]][t.local[1]];
                    });
  CHECK_ELEMENTS(elements_of(out), tabulate(128, [](int i) { return i % 8 * 8 + i / 8 % 8; }));
}

BOOST_AUTO_TEST_SUITE_END()
