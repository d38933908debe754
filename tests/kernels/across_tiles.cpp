/// \file
/// Trees and networks in a tile, which the CPU runs for several tiles at once. The counts of tiles
/// leave groups of every kind: too small to pay, partial and whole.
#include "kernels/per_thread.h"

#include <algorithm>
#include <numeric>

using namespace hc_test;

namespace {

constexpr int tile_counts[] = {1, 7, 16, 45};

/// Scans each piece of `length` values.
ints exclusive_scans(const ints& values, int length) {
  int sum = 0;
  return tabulate(static_cast<int>(values.size()),
                  [&](int i) { return sum = i % length == 0 ? 0 : sum + values[i - 1]; });
}

/// Blelloch's two sweeps over `2 * threads` values. Gives their total.
template <class Cells>
int sweep(Cells cells, int own, int threads, const hc::tile_barrier& barrier) [[hc]] {
  int step = 1;
  for (int active = threads; active > 0; active /= 2, step *= 2) {
    barrier.wait();
    if (own < active)
      cells[step * (2 * own + 2) - 1] += cells[step * (2 * own + 1) - 1];
  }
  barrier.wait();
  const int total = static_cast<int>(cells[2 * threads - 1]);
  barrier.wait();
  if (own == 0)
    cells[2 * threads - 1] = 0;
  for (int active = 1; active <= threads; active *= 2) {
    step /= 2;
    barrier.wait();
    if (own < active) {
      const int left = step * (2 * own + 1) - 1;
      const auto carried = cells[left];
      cells[left] = cells[left + step];
      cells[left + step] += carried;
    }
  }
  barrier.wait();
  return total;
}

template <class Cell> void check_scans(const hc::accelerator& target) {
  for (const int size : {4, 64})
    for (const int tiles : tile_counts) {
      BOOST_TEST_INFO_SCOPE(tiles << " tiles of " << size);
      const ints values = irregular(2 * size * tiles);
      const hc::array_view<const int> in(2 * size * tiles, values);
      const hc::array_view<int> out(2 * size * tiles), totals(tiles);
      hc::parallel_for_each(target.get_default_view(), hc::extent<1>(size * tiles).tile(size),
                            [=](hc::tiled_index<1> t) [[hc]] {
                              tile_static Cell cells[128];
                              const int own = t.local[0], first = 2 * t.tile_origin[0];
                              for (const int i : {own, own + size})
                                cells[i] = static_cast<Cell>(in[first + i]);
                              const int total = sweep(cells, own, size, t.barrier);
                              for (const int i : {own, own + size})
                                out[first + i] = static_cast<int>(cells[i]);
                              if (own == 0)
                                totals[t.tile] = total;
                            });
      CHECK_ELEMENTS(elements_of(out), exclusive_scans(values, 2 * size));
      CHECK_ELEMENTS(elements_of(totals), tabulate(tiles, [&](int tile) {
                       return std::accumulate(&values[2 * size * tile],
                                              &values[2 * size * tile] + 2 * size, 0);
                     }));
    }
}

} // namespace

BOOST_AUTO_TEST_SUITE(across_tiles)

BOOST_DATA_TEST_CASE(a_scan_keeps_its_total_across_the_second_sweep, kernel_accelerators(),
                     target) {
  check_scans<int>(target);
  check_scans<double>(target);
}

BOOST_DATA_TEST_CASE(a_tree_in_dynamic_memory_ends_in_a_short_tile, kernel_accelerators(), target) {
  constexpr int size = 96;
  for (const int count : {20 * size, 36 * size + 5}) {
    const int tiles = (count + size - 1) / size;
    const ints values = irregular(count);
    const hc::array_view<const int> in(count, values);
    ints sums(tiles, 1000);
    const hc::array_view<int> out(tiles, sums);
    hc::parallel_for_each(
        target.get_default_view(), in.get_extent().tile_with_dynamic(size, size * sizeof(int)),
        [=](hc::tiled_index<1> t) [[hc]] {
          int* const cells = static_cast<int*>(hc::get_dynamic_group_segment_base_pointer());
          const int own = t.local[0];
          cells[own] = in[t.global];
          t.barrier.wait();
          for (int stride = 1; stride < t.tile_dim[0]; stride *= 2) {
            if (own % (2 * stride) == 0 && own + stride < t.tile_dim[0])
              cells[own] += cells[own + stride];
            t.barrier.wait();
          }
          if (own == 0)
            out[t.tile] += cells[0];
        });
    ints expected(tiles, 1000);
    for (int i = 0; i < count; ++i)
      expected[i / size] += values[i];
    CHECK_ELEMENTS(elements_of(out), expected);
  }
}

BOOST_DATA_TEST_CASE(each_tile_sorts_in_a_direction_of_its_own, kernel_accelerators(), target) {
  constexpr int size = 64;
  for (const int tiles : tile_counts) {
    ints values = irregular(size * tiles);
    const ints descends = irregular(tiles);
    ints expected = values;
    const hc::array_view<int> keys(size * tiles, values);
    const hc::array_view<const int> directions(tiles, descends);
    hc::parallel_for_each(target.get_default_view(), keys.get_extent().tile(size),
                          [=](hc::tiled_index<1> t) [[hc]] {
                            tile_static int cells[size];
                            const int own = t.local[0], offset = keys[t.global] % 3;
                            const bool down = directions[t.tile] % 2 != 0;
                            cells[own] = keys[t.global];
                            t.barrier.wait();
                            for (int round = 0; round < size; ++round) {
                              const int left = 2 * own + round % 2;
                              if (left + 1 < size && (cells[left] > cells[left + 1]) != down) {
                                const int moved = cells[left];
                                cells[left] = cells[left + 1];
                                cells[left + 1] = moved;
                              }
                              t.barrier.wait();
                            }
                            keys[t.global] = 3 * cells[own] + offset;
                          });
    const ints before = expected;
    for (int tile = 0; tile < tiles; ++tile)
      std::sort(&expected[tile * size], &expected[tile * size] + size,
                [&](int a, int b) { return descends[tile] % 2 != 0 ? a > b : a < b; });
    CHECK_ELEMENTS(elements_of(keys),
                   tabulate(size * tiles, [&](int i) { return 3 * expected[i] + before[i] % 3; }));
  }
}

BOOST_DATA_TEST_CASE(a_plane_of_tiles_sweeps_diagonals_in_a_loop, kernel_accelerators(), target) {
  constexpr int side = 8, rows = 7 * side, columns = 5 * side, rounds = 3;
  ints values = irregular(rows * columns);
  ints expected = values;
  const hc::array_view<int, 2> plane(rows, columns, values);
  hc::parallel_for_each(
      target.get_default_view(), hc::extent<2>(rows / side, columns).tile(1, side),
      [=](hc::tiled_index<2> t) [[hc]] {
        tile_static int cells[side][side];
        const int x = t.local[1], top = t.tile[0] * side;
        for (int round = 0; round < plane.get_extent()[1] / columns * rounds; ++round) {
          for (int y = 0; y < side; ++y)
            cells[y][x] = plane(top + y, t.global[1]);
          t.barrier.wait();
          for (int step = 2; step < 2 * side - 1; ++step) {
            const int y = step - x;
            if (x > 0 && y > 0 && y < side)
              cells[y][x] = (cells[y][x] + cells[y - 1][x] + 2 * cells[y][x - 1] + t.tile[1]) & 255;
            t.barrier.wait();
          }
          for (int y = 0; y < side; ++y)
            plane(top + y, t.global[1]) = cells[y][x];
          t.barrier.wait();
        }
      });
  for (int round = 0; round < rounds; ++round)
    for (int i = 0; i < rows * columns; ++i)
      if (i % side > 0 && i / columns % side > 0)
        expected[i] =
            (expected[i] + expected[i - columns] + 2 * expected[i - 1] + i % columns / side) & 255;
  plane.synchronize();
  CHECK_ELEMENTS(values, expected);
}

BOOST_AUTO_TEST_SUITE_END()
