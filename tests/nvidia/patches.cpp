/// \file
/// Kernels that get versions with wide accesses, patches of threads or several tiles in a block.
/// Each is launched in ways that such a version serves, and in ways that it must not.
#include "kernels/per_thread.h"

BOOST_AUTO_TEST_SUITE(patches)

using namespace hc_test;
using namespace hc;

BOOST_DATA_TEST_CASE(a_product_suits_any_pitch_and_length, kernel_accelerators(), target) {
  for (const int inner : {8, 11})
    for (const int columns : {36, 37}) {
      constexpr int rows = 14;
      const ints left = irregular(rows * 12), right = irregular(inner * columns);
      const array_view<const int, 2> a(rows, 12, left);
      const array_view<const int> b(inner * columns, right);
      const array_view<int, 2> c(rows, columns);
      const auto body = [=](int y, int x) [[cpu, hc]] {
        int sum = 0;
        for (int k = 0; k < inner; ++k)
          sum += a(y, k) * b[k * columns + x];
        return sum;
      };
      parallel_for_each(target.get_default_view(), c.get_extent(),
                        [=](index<2> i) [[hc]] { c[i] = body(i[0], i[1]); });
      CHECK_ELEMENTS(elements_of(c), tabulate(rows * columns, [&](int i) {
                       return body(i / columns, i % columns);
                     }));
    }
}

struct sample {
  unsigned char low, high;
  short level;
  float weight;
};

BOOST_DATA_TEST_CASE(members_of_records_keep_their_places, kernel_accelerators(), target) {
  std::vector<sample> given, made(threads, sample{1, 2, 3, 4});
  for (int i = 0; i < threads; ++i)
    given.push_back({static_cast<unsigned char>(i), 7, static_cast<short>(-i), i * 0.5F});
  {
    const array_view<const sample> in(threads, given);
    const array_view<sample> out(threads, made);
    parallel_for_each(target.get_default_view(), in.get_extent(), [=](index<1> i) [[hc]] {
      out[i].low = in[i].high;
      out[i].high = in[i].low;
      out[i].weight = in[i].weight * 2 + in[i].level;
    });
  }
  CHECK_ELEMENTS(tabulate(threads,
                          [&](int i) {
                            return made[i].low + 10 * made[i].level + 100 * made[i].high +
                                   int(made[i].weight);
                          }),
                 tabulate(threads, [](int i) { return 37 + 100 * i; }));
}

BOOST_DATA_TEST_CASE(a_load_waits_for_a_store_if_the_views_are_one, kernel_accelerators(), target) {
  for (const bool are_one : {false, true}) {
    const ints numbers = irregular(4 * threads);
    ints own = numbers;
    const array_view<int> out(4 * threads, own);
    const array_view<const int> in = are_one ? out : array_view<const int>(4 * threads, numbers);
    parallel_for_each(target.get_default_view(), extent<1>(threads), [=](index<1> i) [[hc]] {
      const int at = 4 * i[0];
      out[at + 1] = in[at] + 1;
      out[at + 2] = in[at + 1] + 1;
      out[at + 3] = in[at + 2] + 1;
      out[at] = in[at + 3];
    });
    CHECK_ELEMENTS(elements_of(out), tabulate(4 * threads, [&](int i) {
                     const int steps = i % 4 != 0 ? i % 4 : 3, first = i - i % 4;
                     return are_one      ? numbers[first] + steps
                            : i == first ? numbers[i + 3]
                                         : numbers[i - 1] + 1;
                   }));
  }
}

BOOST_DATA_TEST_CASE(threads_leave_a_loop_at_different_times, kernel_accelerators(), target) {
  constexpr int tile = 128, tiles = 5;
  for (const int length : {70, 300, 384}) {
    const ints numbers = irregular(tiles * length);
    const array_view<const int, 2> in(tiles, length, numbers);
    const array_view<int> out(tiles * tile);
    const auto own_part = [=](int row, int own) [[cpu, hc]] {
      int sum = own, x = own;
      for (; x < length && sum < x + 9 * row; x += tile)
        sum += 3 * row + x / 7;
      for (int again = own; again < length; again += tile)
        sum += in(row, again);
      return sum * 1000 + x;
    };
    parallel_for_each(target.get_default_view(), out.get_extent().tile(tile),
                      [=](tiled_index<1> t) [[hc]] {
                        tile_static int parts[tile];
                        parts[t.local[0]] = own_part(t.tile[0], t.local[0]);
                        t.barrier.wait();
                        out[t.global] = parts[tile - 1 - t.local[0]];
                      });
    CHECK_ELEMENTS(elements_of(out), tabulate(tiles * tile, [&](int i) {
                     return own_part(i / tile, tile - 1 - i % tile);
                   }));
  }
}

BOOST_DATA_TEST_CASE(small_tiles_keep_their_memory_apart, kernel_accelerators(), target) {
  // Long rows of tiles, a column of them, and a ragged edge.
  for (const extent<2>& size : {extent<2>(16, 8 * 19), extent<2>(8 * 21, 16), extent<2>(12, 20)}) {
    const array_view<int, 2> out(size);
    parallel_for_each(target.get_default_view(), size.tile(8, 8), [=](tiled_index<2> t) [[hc]] {
      tile_static int cells[8][8], corner;
      cells[t.local[0]][t.local[1]] = t.global[0] * 1000 + t.global[1];
      if (t.local[0] + t.local[1] == 0)
        corner = t.tile[0] + t.tile[1];
      t.barrier.wait();
      out[t.global] = cells[t.local[0] ^ 3][t.local[1] ^ 2] + corner;
    });
    CHECK_ELEMENTS(elements_of(out), tabulate(size[0] * size[1], [&](int i) {
                     const int y = i / size[1], x = i % size[1];
                     return (y ^ 3) * 1000 + (x ^ 2) + y / 8 + x / 8;
                   }));
  }
}

BOOST_DATA_TEST_CASE(a_window_of_fixed_length_lies_anywhere, kernel_accelerators(), target) {
  const ints numbers = irregular(threads + 40);
  const array_view<const int> in(threads + 40, numbers);
  check_against_host(target, [=](int i) [[cpu, hc]] {
    int sum = 0, recent[5];
    for (int at = i - 3; at <= i + 11; at += 2)
      sum = sum * 3 % 1001 + in[at + 3];
    for (int k = 0; k < 5; ++k)
      recent[k] = in[i + k];
    for (int round = 4; round > 0; --round)
      for (int k = 0; k < round; ++k)
        recent[k] = recent[k] * 2 + recent[k + 1];
    return sum + recent[0];
  });
}

BOOST_DATA_TEST_CASE(a_loop_counts_down_to_a_negated_bound, kernel_accelerators(), target) {
  const ints numbers = irregular(threads);
  const array_view<const int> in(threads, numbers);
  check_against_host(target, [=](int i) [[cpu, hc]] {
    const int radius = in[i % 8];
    int most = 0;
    for (int step = radius; step >= -radius; --step)
      most = std::max(most, i - step >= 0 && i - step < threads ? in[i - step] * 32 - step : 1);
    return most;
  });
}

BOOST_DATA_TEST_CASE(collected_updates_reach_elements_near_and_far, kernel_accelerators(), target) {
  for (const extent<2>& size : {extent<2>(1, 20011), extent<2>(150, 37)}) {
    constexpr int bins = 5000, shift = 3;
    const auto bin_of = [](int i) [[cpu, hc]] { return i % 5 == 0 ? i * 7 % bins - shift : i % 9; };
    ints counted(bins, 10), least(12, 40), wanted = counted, wanted_least = least;
    {
      const auto counts = array_view<int>(bins, counted).section(shift, bins - shift);
      const array_view<int> lows(12, least);
      parallel_for_each(target.get_default_view(), size, [=](index<2> at) [[hc]] {
        const int i = at[0] * size[1] + at[1];
        if (i % 11 != 0 && bin_of(i) >= 0)
          atomic_fetch_sub(&counts[bin_of(i)], i % 4);
      });
      parallel_for_each(target.get_default_view(), size, [=](index<2> at) [[hc]] {
        atomic_fetch_min(&lows[at[1] % 10], 7 * at[1] - at[0]);
      });
    }
    for (int i = 0; i < size[0] * size[1]; ++i) {
      if (i % 11 != 0 && bin_of(i) >= 0)
        wanted[bin_of(i) + shift] -= i % 4;
      int& low = wanted_least[i % size[1] % 10];
      low = std::min(low, 7 * (i % size[1]) - i / size[1]);
    }
    CHECK_ELEMENTS(counted, wanted);
    CHECK_ELEMENTS(least, wanted_least);
  }
}

BOOST_DATA_TEST_CASE(small_quotients_keep_their_bits, kernel_accelerators(), target) {
  const auto body = [](int i) [[cpu, hc]] {
    const float level = static_cast<short>(i * 16 + i % 16) / 32767.0F;
    return __builtin_bit_cast(int, (i & 255) / 255.0F) ^
           __builtin_bit_cast(int, (i & 1023) / -3.0F) ^
           __builtin_bit_cast(int, level < -1  ? -1
                                   : level > 1 ? 1
                                               : level);
  };
  CHECK_ELEMENTS(run_threads(target, 4096, body), tabulate(4096, body));
}

BOOST_AUTO_TEST_SUITE_END()
