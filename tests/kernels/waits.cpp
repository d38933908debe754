/// \file
/// A thread that waits for a lock, a turn or a flag lets the others of its tile go on.
#include "kernels/per_thread.h"

BOOST_AUTO_TEST_SUITE(waits)

using namespace hc_test;
using namespace hc;

constexpr int tile = 128;

/// Runs `body(cells, t)` in `tiles` tiles, and gives the cells, which start as zeros.
template <class Body>
ints run_on_cells(const accelerator& target, int tiles, int count, Body body) {
  ints zeros(count);
  const array_view<int> cells(count, zeros);
  parallel_for_each(target.get_default_view(), extent<1>(tiles * tile).tile(tile),
                    [=](tiled_index<1> t) [[hc]] { body(cells, t); });
  return elements_of(cells);
}

BOOST_DATA_TEST_CASE(an_untiled_launch_takes_locks, kernel_accelerators(), target) {
  ints zeros(6);
  const array_view<int, 2> cells(3, 2, zeros);
  parallel_for_each(target.get_default_view(), extent<2>(3, threads), [=](index<2> at) [[hc]] {
    const int own = at[1] % 3;
    for (int free = 0; !atomic_compare_exchange(&cells(own, 0), &free, 1);)
      free = 0;
    cells(own, 1) += 1;
    atomic_exchange(&cells(own, 0), 0);
  });
  CHECK_ELEMENTS(elements_of(cells), {0, 204, 0, 204, 0, 201});
}

BOOST_DATA_TEST_CASE(lanes_meet_again_after_a_lock, kernel_accelerators(), target) {
  const ints cells = run_on_cells(target, 3, 3, [](const auto& cells, tiled_index<1> t) [[hc]] {
    tile_static int lock, count;
    if (t.local[0] == 0)
      lock = count = 0;
    t.barrier.wait();
    while (atomic_exchange(&lock, 1) != 0) {
    }
    count += 1;
    atomic_exchange(&lock, 0);
    t.barrier.wait();
    for (bool is_done = false; !is_done;)
      if (atomic_exchange(&cells[0], 1) == 0) {
        cells[1] += count;
        atomic_exchange(&cells[0], 0);
        is_done = true;
      }
    atomic_fetch_add(&cells[2], static_cast<int>(__popcount_u32_b64(__ballot(1))));
  });
  CHECK_ELEMENTS(cells, {0, 3 * tile * tile, 3 * tile * 64});
}

BOOST_DATA_TEST_CASE(tickets_are_served_in_turn, kernel_accelerators(), target) {
  const ints cells = run_on_cells(target, 2, 2, [](const auto& cells, tiled_index<1> t) [[hc]] {
    tile_static int drawn, served, count;
    if (t.local[0] == 0)
      drawn = served = count = 0;
    t.barrier.wait();
    const int ticket = atomic_fetch_inc(&drawn);
    while (atomic_fetch_add(&served, 0) != ticket) {
    }
    count += count == ticket ? 1 : 0;
    atomic_fetch_inc(&served);
    t.barrier.wait();
    if (t.local[0] == 0)
      cells[t.tile] = count;
  });
  CHECK_ELEMENTS(cells, {tile, tile});
}

BOOST_DATA_TEST_CASE(each_thread_waits_for_the_next, kernel_accelerators(), target) {
  const ints cells = run_on_cells(target, 1, tile, [](const auto& cells, tiled_index<1> t) [[hc]] {
    volatile int* const own = &cells[t.local];
    const bool is_last = t.local[0] == tile - 1;
    while (!is_last && own[1] == 0) {
    }
    own[0] = is_last ? 1 : own[1] + 1;
  });
  CHECK_ELEMENTS(cells, tabulate(tile, [](int i) { return tile - i; }));
}

BOOST_DATA_TEST_CASE(wavefronts_hand_over_work_and_stay_in_step, kernel_accelerators(), target) {
  const ints cells =
      run_on_cells(target, 2, 2 * tile, [](const auto& cells, tiled_index<1> t) [[hc]] {
        tile_static int turn, values[64];
        const int lane = t.local[0] % 64;
        if (t.local[0] == lane)
          values[lane] = lane;
        if (t.local[0] == 0)
          turn = 0;
        t.barrier.wait();
        for (int own = 1 - t.local[0] / 64; own < 5; own += 2) {
          while (*static_cast<volatile int*>(&turn) != own) {
          }
          values[lane] = values[(lane + 1) % 64];
          if (lane == 0)
            atomic_fetch_inc(&turn);
        }
        t.barrier.wait();
        cells[t.global] = values[lane];
      });
  CHECK_ELEMENTS(cells, tabulate(2 * tile, [](int i) { return (i + 5) % 64; }));
}

BOOST_DATA_TEST_CASE(a_wait_may_look_at_several_places, kernel_accelerators(), target) {
  const ints cells = run_on_cells(target, 1, 9, [](const auto& cells, tiled_index<1> t) [[hc]] {
    if (t.local[0] == 0) {
      bool are_all_done = false;
      do {
        are_all_done = true;
        for (int own = 0; own < t.tile_dim[0] / 32; ++own)
          are_all_done &= atomic_fetch_add(&cells[4 + own], 0) != 0;
      } while (!are_all_done);
      cells[8] = 1;
    }
    int own = t.local[0] % 4;
    while (atomic_exchange(&cells[own], 1) != 0)
      own = (own + 1) % 4;
    atomic_exchange(&cells[4 + t.local[0] / 32], 1);
    atomic_exchange(&cells[own], 0);
  });
  CHECK_ELEMENTS(cells, {0, 0, 0, 0, 1, 1, 1, 1, 1});
}

BOOST_DATA_TEST_CASE(a_wait_may_go_round_several_flags, kernel_accelerators(), target) {
  const ints cells = run_on_cells(target, 1, 7, [](const auto& cells, tiled_index<1> t) [[hc]] {
    if (t.local[0] == 0) {
      int flag = 0;
      while (atomic_fetch_add(&cells[flag], 0) == 0)
        flag = (flag + 1) % 6;
      cells[6] = flag;
    } else if (t.local[0] == tile - 1) {
      atomic_exchange(&cells[4], 1);
    }
  });
  CHECK_ELEMENTS(cells, {0, 0, 0, 0, 1, 0, 4});
}

BOOST_DATA_TEST_CASE(one_lane_takes_a_lock_for_its_wavefront, kernel_accelerators(), target) {
  const ints cells = run_on_cells(target, 3, 65, [](const auto& cells, tiled_index<1>) [[hc]] {
    if (__lane_id() == 0)
      while (atomic_exchange(&cells[64], 1) != 0) {
      }
    cells[__lane_id()] = 2 * cells[__lane_id()] + 1;
    if (__lane_id() == 0)
      atomic_exchange(&cells[64], 0);
  });
  CHECK_ELEMENTS(cells, tabulate(65, [](int i) { return i < 64 ? 63 : 0; }));
}

BOOST_DATA_TEST_CASE(a_tile_waits_for_the_one_before, kernel_accelerators(), target) {
  constexpr int rows = 3, columns = 4;
  ints zeros(rows * columns);
  const array_view<int> done(rows * columns, zeros);
  parallel_for_each(target.get_default_view(), extent<2>(rows * 2, columns * 2).tile(2, 2),
                    [=](tiled_index<2> t) [[hc]] {
                      const int own = t.tile[0] * columns + t.tile[1];
                      if (t.local[0] != 0 || t.local[1] != 0)
                        return;
                      int before = 0;
                      while (own > 0 && before == 0)
                        before = atomic_fetch_or(&done[own - 1], 0);
                      atomic_exchange(&done[own], before + 1);
                    });
  CHECK_ELEMENTS(elements_of(done), counting(rows * columns, 1));
}

BOOST_DATA_TEST_CASE(tiles_meet_at_a_barrier_of_their_own, kernel_accelerators(), target) {
  constexpr int tiles = 12, rounds = 3;
  const ints cells = run_on_cells(target, tiles, 3, [](const auto& cells, tiled_index<1> t) [[hc]] {
    for (int round = 1; round <= rounds; ++round) {
      atomic_fetch_inc(&cells[1]);
      t.barrier.wait();
      if (t.local[0] == 0) {
        atomic_fetch_inc(&cells[0]);
        while (atomic_fetch_add(&cells[0], 0) < round * tiles) {
        }
      }
      t.barrier.wait();
      if (atomic_fetch_add(&cells[1], 0) < round * tiles * tile)
        atomic_fetch_inc(&cells[2]);
    }
  });
  CHECK_ELEMENTS(cells, {rounds * tiles, rounds * tiles * tile, 0});
}

BOOST_DATA_TEST_CASE(an_untiled_launch_waits_for_its_last_thread, kernel_accelerators(), target) {
  ints zeros(2);
  const array_view<int> cells(2, zeros);
  const ints seen = run_threads(target, 5 * threads, [=](int i) [[hc]] {
    if (i == 5 * threads - 1) {
      cells[1] = 7;
      atomic_exchange(&cells[0], 1);
    }
    while (atomic_fetch_or(&cells[0], 0) == 0) {
    }
    return cells[1];
  });
  CHECK_ELEMENTS(seen, ints(5 * threads, 7));
}

BOOST_AUTO_TEST_SUITE_END()
