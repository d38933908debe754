/// \file
/// Tiled kernels, whose threads meet at barriers.
#include "kernels/per_thread.h"

#include <utility>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(barriers)

constexpr int tiles = 3;
constexpr int largest_tile = 100;

/// Compares `body(t)` with `expected(tile, local, size)`, for tiles narrower and wider than a
/// vector.
template <class Body, class Expected>
static void check_tiles(const accelerator& target, const Body& body, const Expected& expected) {
  for (const int size : {1, 3, 16, 37, 64, largest_tile}) {
    BOOST_TEST_INFO_SCOPE("tile size " << size);
    const array_view<int> out(tiles * size);
    parallel_for_each(target.get_default_view(), out.get_extent().tile(size),
                      [=](tiled_index<1> t) [[hc]] { out[t] = body(t); });
    CHECK_ELEMENTS(elements_of(out), tabulate(tiles * size, [&](int i) {
                     return expected(i / size, i % size, size);
                   }));
  }
}

/// Gives the value of the tile's next thread.
static int from_neighbour(const tiled_index<1>& t, int value) [[hc]] {
  tile_static int cells[largest_tile];
  cells[t.local[0]] = value;
  t.barrier.wait();
  const int received = cells[(t.local[0] + 1) % t.tile_dim[0]];
  t.barrier.wait();
  return received;
}

BOOST_DATA_TEST_CASE(nested_and_conditional_loops_skip_no_thread, kernel_accelerators(), target) {
  check_tiles(
      target,
      [](const tiled_index<1>& t) [[hc]] {
        int value = t.local[0];
        for (int outer = 0; outer < 4; ++outer)
          if (outer != t.tile[0])
            for (int inner = 0; inner < outer; ++inner)
              value = from_neighbour(t, value) + 1000;
        return value;
      },
      [](int tile, int local, int size) { return (local + 6 - tile) % size + 1000 * (6 - tile); });
}

BOOST_DATA_TEST_CASE(each_thread_has_its_own_loop_counter, kernel_accelerators(), target) {
  check_tiles(
      target,
      [](const tiled_index<1>& t) [[hc]] {
        int sum = 0;
        // The threads agree on the number of rounds, but not on the counter.
        for (int at = t.local[0]; at < 3 * t.tile_dim[0]; at += t.tile_dim[0])
          sum += from_neighbour(t, at) * 1000 + at;
        return sum;
      },
      [](int, int local, int size) {
        return 3000 * ((local + 1) % size + size) + 3 * (local + size);
      });
}

BOOST_DATA_TEST_CASE(a_returning_thread_leaves_the_round_alone, kernel_accelerators(), target) {
  ints data(2 * 70, -1);
  const array_view<int> out(2 * 70, data);
  for (const int rounds : {4, 7}) {
    parallel_for_each(target.get_default_view(), out.get_extent().tile(70),
                      [=](tiled_index<1> t) [[hc]] {
                        int sum = t.local[0] + 1;
                        for (int round = 0; round < rounds; ++round) {
                          if (round % 2 != 0)
                            t.barrier.wait();
                          sum = sum * 3 + round;
                          out[t] = sum;
                          if (t.local[0] > round % 3)
                            return;
                        }
                      });
    const int whole = rounds == 4 ? 99 : 2730;
    CHECK_ELEMENTS(elements_of(out),
                   tabulate(2 * 70, [&](int i) { return i % 70 == 0 ? whole : 3 * (i % 70 + 1); }));
  }
}

BOOST_DATA_TEST_CASE(a_kept_value_outlives_its_successor, kernel_accelerators(), target) {
  check_tiles(
      target,
      [](const tiled_index<1>& t) [[hc]] {
        // One pair varies and one is uniform; each old value is used after the new one exists.
        int own[] = {t.local[0], 1}, common[] = {t.tile[0], 1};
        for (int round = 0; round < 5 + t.tile[0]; ++round) {
          const int next_own = own[0] + own[1] * common[0], next_common = common[0] + common[1];
          t.barrier.wait();
          own[0] = own[1] + common[0];
          own[1] = next_own;
          common[0] = common[1];
          common[1] = next_common;
        }
        return own[0] + own[1];
      },
      [](int tile, int local, int) {
        int own[] = {local, 1}, common[] = {tile, 1};
        for (int round = 0; round < 5 + tile; ++round) {
          own[1] = std::exchange(own[0], own[1] + common[0]) + own[1] * common[0];
          common[1] += std::exchange(common[0], common[1]);
        }
        return own[0] + own[1];
      });
}

BOOST_DATA_TEST_CASE(no_tile_static_access_crosses_a_barrier, kernel_accelerators(), target) {
  check_tiles(
      target,
      [](const tiled_index<1>& t) [[hc]] {
        tile_static int announced;
        int sum = 0;
        for (int round = 0; round < 4; ++round) {
          if (t.local[0] == round % t.tile_dim[0])
            announced = round + t.tile[0];
          t.barrier.wait();
          const int seen = announced;
          t.barrier.wait();
          // Loading `announced` again here would be wrong: the next round may have begun.
          sum = sum * 10 + seen;
        }
        return sum;
      },
      [](int tile, int, int) { return 123 + 1111 * tile; });
}

BOOST_DATA_TEST_CASE(one_condition_around_a_barrier_does_not_clone_it, kernel_accelerators(),
                     target) {
  check_tiles(
      target,
      [](const tiled_index<1>& t) [[hc]] {
        tile_static int cells[largest_tile];
        const int me = t.local[0], opposite = t.tile_dim[0] - 1 - me;
        // Jump threading would give each side a barrier of its own.
        if (me % 2 == 0)
          cells[me] = me * 3;
        else
          cells[me] = -me;
        t.barrier.wait();
        if (me % 2 == 0)
          return cells[opposite] + 1000;
        return cells[me - 1];
      },
      [](int, int local, int size) {
        const auto cell = [](int at) { return at % 2 == 0 ? at * 3 : -at; };
        return local % 2 == 0 ? cell(size - 1 - local) + 1000 : cell(local - 1);
      });
}

BOOST_DATA_TEST_CASE(threads_may_return_before_a_barrier, kernel_accelerators(), target) {
  check_tiles(
      target,
      [](const tiled_index<1>& t) [[hc]] {
        tile_static int sums[largest_tile];
        const int me = t.local[0];
        sums[me] = me + 1;
        for (int left = t.tile_dim[0]; left > 1; left = (left + 1) / 2) {
          const int half = (left + 1) / 2;
          if (me >= half)
            return -1;
          t.barrier.wait();
          if (me + half < left)
            sums[me] += sums[me + half];
        }
        return sums[0];
      },
      [](int, int local, int size) { return local == 0 ? size * (size + 1) / 2 : -1; });
}

BOOST_DATA_TEST_CASE(dynamic_memory_overlaps_nothing_else, kernel_accelerators(), target) {
  for (const int size : {3, largest_tile}) {
    const array_view<int> out(tiles * size);
    parallel_for_each(
        target.get_default_view(), out.get_extent().tile_with_dynamic(size, size * sizeof(double)),
        [=](tiled_index<1> t) [[hc]] {
          auto* const dynamic = static_cast<double*>(get_dynamic_group_segment_base_pointer());
          const int me = t.local[0];
          int own[5] = {};
          own[me % 5] = 7;
          dynamic[me] = t.global[0];
          const int next = from_neighbour(t, me);
          out[t] = static_cast<int>(dynamic[next]) * 10 + own[me % 3];
        });
    CHECK_ELEMENTS(elements_of(out), tabulate(tiles * size, [=](int i) {
                     const int me = i % size;
                     return (i - me + (me + 1) % size) * 10 + (me % 5 == me % 3 ? 7 : 0);
                   }));
  }
}

/// CUDA allows a block no more than 64 threads along z.
BOOST_DATA_TEST_CASE(a_tile_may_be_deeper_than_64, kernel_accelerators(), target) {
  constexpr int depth = 130, height = 2, width = 3;
  const array_view<int, 3> out(2 * depth, height, width);
  parallel_for_each(target.get_default_view(), out.get_extent().tile(depth, height, width),
                    [=](tiled_index<3> t) [[hc]] {
                      tile_static int cells[depth][height][width];
                      const int z = t.local[0], y = t.local[1], x = t.local[2];
                      cells[z][y][x] = (t.global[0] * height + y) * width + x;
                      t.barrier.wait();
                      out[t] = cells[depth - 1 - z][height - 1 - y][width - 1 - x];
                    });
  constexpr int volume = depth * height * width;
  CHECK_ELEMENTS(elements_of(out), tabulate(2 * volume, [](int i) {
                   return i / volume * volume + volume - 1 - i % volume;
                 }));
}

BOOST_AUTO_TEST_SUITE_END()
