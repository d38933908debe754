/// \file
/// Loops that take long steps through memory, at which the CPU target's groups take turns.
#include "kernels/per_thread.h"

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(long_walks)

/// Below a page, exactly one, and more threads than take turns together.
constexpr int thread_counts[] = {203, 1024, 2651};

BOOST_DATA_TEST_CASE(a_grid_stride_loop_visits_each_element_once, kernel_accelerators(), target) {
  for (const int count : thread_counts)
    for (const int size : {count / 2, 4 * count, 4 * count + 1, 11 * count + 77}) {
      ints data(size);
      const array_view<int> out(size, data);
      parallel_for_each(target.get_default_view(), extent<1>(count), [=](index<1> own) [[hc]] {
        for (int i = own[0]; i < size; i += count)
          out[i] += i + 1;
      });
      CHECK_ELEMENTS(elements_of(out), tabulate(size, [](int i) { return i + 1; }));
    }
}

BOOST_DATA_TEST_CASE(values_outlast_the_pauses, kernel_accelerators(), target) {
  constexpr int rows = 23;
  for (const int count : thread_counts) {
    const ints data = irregular(rows * count);
    const array_view<const int, 2> in(rows, count, data);
    const auto body = [=](int column) [[cpu, hc]] {
      const int before = in(0, column) * 3;
      const bool is_odd = before % 2 != 0;
      // Whole groups skip the loop, and the others leave it at different times.
      if (column / 128 % 3 == 1)
        return before;
      double sum = 0;
      int row = in.get_extent()[0] - 1;
      for (; row > column / 200 && sum < 90; --row)
        sum += is_odd ? in(row, column) : 0.5 * in(row, column);
      return static_cast<int>(sum * 2) * 10000 + row * 100 + before;
    };
    CHECK_ELEMENTS(run_threads(target, count, body), tabulate(count, body));
  }
}

BOOST_DATA_TEST_CASE(a_paused_thread_keeps_its_local_array, kernel_accelerators(), target) {
  constexpr int count = 1100, size = 9 * count;
  const ints data = irregular(size);
  const array_view<const int> in(size, data);
  const auto tally = [=](int own) [[cpu, hc]] {
    int seen[11] = {};
    for (int i = own; i < in.get_extent()[0]; i += count)
      ++seen[in[i]];
    return seen[in[own]] * 10 + seen[own % 11];
  };
  CHECK_ELEMENTS(run_threads(target, count, tally), tabulate(count, tally));

  const array_view<int> out(count);
  parallel_for_each(target.get_default_view(), out.get_extent().tile(300),
                    [=](tiled_index<1> t) [[hc]] {
                      const int result = tally(t.global[0]);
                      t.barrier.wait();
                      out[t.global] = result;
                    });
  CHECK_ELEMENTS(elements_of(out), tabulate(count, tally));
}

BOOST_DATA_TEST_CASE(a_tile_finishes_its_loop_before_the_barrier, kernel_accelerators(), target) {
  constexpr int tile = 256, count = 5 * tile, size = 13 * count + 300;
  const ints data = irregular(size);
  const array_view<const int> in(size, data);
  const array_view<int> out(count);
  parallel_for_each(target.get_default_view(), out.get_extent().tile(tile),
                    [=](tiled_index<1> t) [[hc]] {
                      tile_static int bins[tile];
                      bins[t.local[0]] = 0;
                      t.barrier.wait();
                      for (int i = t.global[0]; i < in.get_extent()[0]; i += count)
                        atomic_fetch_add(&bins[in[i]], i);
                      t.barrier.wait();
                      out[t.global] = bins[t.local[0]];
                    });
  ints expected(count);
  for (int i = 0; i < size; ++i)
    expected[i % count / tile * tile + data[i]] += i;
  CHECK_ELEMENTS(elements_of(out), expected);
}

BOOST_DATA_TEST_CASE(a_lock_is_not_held_across_a_pause, kernel_accelerators(), target) {
  constexpr int count = 2048, size = 9 * count;
  const ints ones(size, 1);
  ints zeros(2);
  const array_view<const int> in(size, ones);
  const array_view<int> state(2, zeros);
  parallel_for_each(target.get_default_view(), extent<1>(count), [=](index<1> own) [[hc]] {
    if (own[0] % 128 != 0)
      return;
    while (atomic_exchange(&state[0], 1) != 0) {
    }
    int sum = 0;
    for (int i = own[0]; i < in.get_extent()[0]; i += count)
      sum += in[i];
    atomic_fetch_add(&state[1], sum);
    atomic_exchange(&state[0], 0);
  });
  BOOST_TEST(state[1] == size / 128);
}

BOOST_AUTO_TEST_SUITE_END()
