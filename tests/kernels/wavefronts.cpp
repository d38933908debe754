/// \file
/// Votes and moves between lanes give what 64 lanes in lockstep would.
#include "kernels/per_thread.h"

#include <map>
#include <numeric>

BOOST_AUTO_TEST_SUITE(wavefronts)

using namespace hc_test;
using namespace hc;

constexpr int lanes = 64;
using masks = std::vector<std::uint64_t>;

/// The bits of the threads of `i`'s wavefront, among `count` threads, for which the test holds.
template <class Test> std::uint64_t lanes_where(int i, int count, const Test& test) {
  std::uint64_t mask = 0;
  for (int other = i - i % lanes; other < std::min(count, i - i % lanes + lanes); ++other)
    mask |= std::uint64_t{test(other)} << other % lanes;
  return mask;
}

/// Thread i holds i + 1. The last wavefront is not full.
int value_of_lane(int i, int lane) {
  const int source = i - i % lanes + lane;
  return source < threads ? source + 1 : 0;
}

/// Compares column `column` of the results with what `expected(thread, lane)` gives.
template <class Expected>
void check_column(const array_view<int, 2>& results, int column, const Expected& expected) {
  BOOST_TEST_CONTEXT("column " << column) {
    CHECK_ELEMENTS(tabulate(threads, [&](int i) { return results(i, column); }),
                   tabulate(threads, [&](int i) { return expected(i, i % lanes); }));
  }
}

BOOST_DATA_TEST_CASE(shuffles, kernel_accelerators(), target) {
  const array_view<int, 2> out(threads, 6);
  parallel_for_each(target.get_default_view(), extent<1>(threads), [=](index<1> at) [[hc]] {
    const int i = at[0];
    out(i, 0) = __shfl(i + 1, 63 - __lane_id());
    out(i, 1) = static_cast<int>(__shfl(static_cast<float>(i + 1), 19, 16));
    out(i, 2) = static_cast<int>(__shfl_up(i + 1U, 3, 8));
    out(i, 3) = static_cast<int>(__shfl_down((i + 1LL) << 28, 33) >> 28);
    out(i, 4) = __shfl_xor(i + 1, 17, 16);
    out(i, 5) = __amdgcn_mbcnt_hi(-1, __amdgcn_mbcnt_lo(-1, 0));
  });
  check_column(out, 0, [](int i, int l) { return value_of_lane(i, 63 - l); });
  check_column(out, 1, [](int i, int l) { return value_of_lane(i, l / 16 * 16 + 3); });
  check_column(out, 2, [](int i, int l) { return value_of_lane(i, l % 8 < 3 ? l : l - 3); });
  check_column(out, 3, [](int i, int l) { return value_of_lane(i, l > 30 ? l : l + 33); });
  check_column(out, 4, [](int i, int l) { return value_of_lane(i, l % 32 < 16 ? l : l ^ 17); });
  check_column(out, 5, [](int, int l) { return l; });
}

BOOST_DATA_TEST_CASE(lane_moves, kernel_accelerators(), target) {
  const array_view<int, 2> out(threads, 6);
  parallel_for_each(target.get_default_view(), extent<1>(threads), [=](index<1> at) [[hc]] {
    const int i = at[0];
    out(i, 0) = __amdgcn_ds_permute(__lane_id() / 2 * 4, i + 1);
    out(i, 1) = __amdgcn_ds_swizzle(i + 1, 0x8000 | 0b00011011);
    out(i, 2) = __amdgcn_ds_swizzle(i + 1, 0b00001'00010'11011);
    out(i, 3) = __amdgcn_wave_sr1(i + 1, true);
    out(i, 4) = __amdgcn_wave_sl1(i + 1, false);
    out(i, 5) = __amdgcn_move_dpp(i + 1, 0x122, 0b0101, 0b0001, true);
  });
  check_column(out, 0, [](int i, int l) {
    return l < 32 ? std::max(value_of_lane(i, 2 * l), value_of_lane(i, 2 * l + 1)) : 0;
  });
  check_column(out, 1, [](int i, int l) { return value_of_lane(i, l ^ 3); });
  check_column(out, 2, [](int i, int l) { return value_of_lane(i, ((l & ~4) | 2) ^ 1); });
  check_column(out, 3, [](int i, int l) { return l == 0 ? 0 : i; });
  check_column(out, 4, [](int i, int l) { return l == 63 || i == threads - 1 ? i + 1 : i + 2; });
  check_column(out, 5, [](int i, int l) {
    return value_of_lane(i, l % 32 < 4 ? l / 16 * 16 + (l + 14) % 16 : l);
  });
}

BOOST_DATA_TEST_CASE(only_active_lanes_take_part, kernel_accelerators(), target) {
  constexpr int rounds = 4;
  const ints keys = irregular(threads);
  const array_view<const int> key_of(threads, keys);
  masks actual(threads * rounds * 3);
  const array_view<std::uint64_t, 3> out(threads, rounds, 3, actual);
  // Rows of 29 threads, which wavefronts run across.
  parallel_for_each(target.get_default_view(), extent<2>(7, 29), [=](index<2> at) [[hc]] {
    const int i = at[0] * 29 + at[1];
    const int key = key_of[i];
    if (key == 10)
      return;
    for (int round = 0; round < out.get_extent()[1] && round != key; ++round) {
      out(i, round, 0) = __ballot(1);
      if ((key + round) % 3 == 0)
        continue;
      if (key % 2 == 0)
        out(i, round, 1) = __ballot(key > 4);
      else
        out(i, round, 1) = __shfl_xor(i + 1, 1);
      out(i, round, 2) = __activelaneid_u32();
    }
  });
  out.synchronize();

  masks expected(actual.size());
  for (int i = 0; i < threads; ++i)
    for (int round = 0; round < rounds; ++round) {
      const auto loops = [&](int t) { return keys[t] != 10 && round < keys[t]; };
      const auto stays = [&](int t) { return loops(t) && (keys[t] + round) % 3 != 0; };
      std::uint64_t* const row = &expected[(i * rounds + round) * 3];
      if (loops(i))
        row[0] = lanes_where(i, threads, loops);
      if (!stays(i))
        continue;
      if (keys[i] % 2 == 0)
        row[1] = lanes_where(i, threads,
                             [&](int t) { return stays(t) && keys[t] % 2 == 0 && keys[t] > 4; });
      else if ((i ^ 1) < threads && stays(i ^ 1) && keys[i ^ 1] % 2 == 1)
        row[1] = (i ^ 1) + 1;
      row[2] = __builtin_popcountll(lanes_where(i, i, stays));
    }
  BOOST_TEST(actual == expected, boost::test_tools::per_element());
}

int wavefront_sum(int value) {
  for (int distance = lanes / 2; distance > 0; distance /= 2)
    value += __shfl_xor(value, distance);
  return value;
}

BOOST_DATA_TEST_CASE(shuffles_mix_with_barriers, kernel_accelerators(), target) {
  // The tiles at the right edge have 8 rows of 16 threads.
  const array_view<int, 2> sums(2, 2);
  const auto domain = extent<2>(16, 40).tile(8, 24);
  parallel_for_each(target.get_default_view(), domain, [=](tiled_index<2> t) [[hc]] {
    tile_static int partial[3];
    const int width = t.tile[1] == 0 ? 24 : 16;
    const int flat = t.local[0] * width + t.local[1];
    const int sum = wavefront_sum(t.global[0] + 1);
    if (__lane_id() == 0)
      partial[flat / lanes] = sum;
    t.barrier.wait();
    if (flat < lanes) {
      const int total = wavefront_sum(flat < width / 8 ? partial[flat] : 0);
      if (__all(total > 0) && !__any(flat == lanes) && flat == 63)
        sums[t.tile] = total;
    }
  });
  CHECK_ELEMENTS(elements_of(sums), {36 * 24, 36 * 16, 100 * 24, 100 * 16});
}

/// Thread `i` of a launch has `i + 1`. The lanes whose value is a multiple of 3 sit part of it out.
void exchange(const array_view<int, 2>& out, int i, int column) {
  const int value = i + 1;
  out(0, i) = __shfl_up(value, 5);
  out(1, i) = column / lanes * 1000 + column % lanes + (column < 2 * lanes ? 0 : 100);
  if (value % 3 == 0)
    return;
  out(2, i) = __shfl(value, 40) + __shfl(value, value / 2);
  out(3, i) = __popcount_u32_b64(__ballot(value % 2) & ((std::uint64_t{1} << __lane_id()) - 1));
}

/// Checks `exchange` for a grid that is cut into tiles, and clears its results.
void check_exchanges(const array_view<int, 2>& out, extent<3> grid, extent<3> tile) {
  std::map<std::array<int, 3>, ints> tiles;
  const int count = static_cast<int>(grid.size());
  for (int i = 0; i < count; ++i)
    tiles[{i / grid[2] / grid[1] / tile[0], i / grid[2] % grid[1] / tile[1], i % grid[2] / tile[2]}]
        .push_back(i);
  ints expected(out.get_extent().size());
  const array_view<int, 2> wanted(out.get_extent(), expected);
  for (const auto& [place, members] : tiles)
    for (int flat = 0, size = static_cast<int>(members.size()); flat < size; ++flat) {
      const int i = members[flat], lane = flat % lanes, column = i % grid[2];
      const auto active_value = [&, &members = members](int source) {
        const int other = flat - lane + source % lanes;
        return other < size && (members[other] + 1) % 3 != 0 ? members[other] + 1 : 0;
      };
      wanted(0, i) = members[lane < 5 ? flat : flat - 5] + 1;
      wanted(1, i) = column / lanes * 1000 + column % lanes + (column < 2 * lanes ? 0 : 100);
      if (active_value(lane) == 0)
        continue;
      wanted(2, i) = active_value(40) + active_value((i + 1) / 2);
      for (int earlier = 0; earlier < lane; ++earlier)
        wanted(3, i) += active_value(earlier) % 2;
    }
  BOOST_TEST_CONTEXT("tiles of " << tile[0] << " x " << tile[1] << " x " << tile[2]) {
    CHECK_ELEMENTS(elements_of(out), expected);
  }
  std::fill_n(&out(0, 0), expected.size(), 0);
}

BOOST_DATA_TEST_CASE(wavefronts_lie_in_tiles_of_any_shape, kernel_accelerators(), target) {
  const accelerator_view queue = target.get_default_view();
  ints results(4 * 1200);
  const array_view<int, 2> out(4, 1200, results);
  for (const int size : {24, 96, 192}) {
    parallel_for_each(queue, extent<1>(500).tile(size),
                      [=](tiled_index<1> t) [[hc]] { exchange(out, t.global[0], t.global[0]); });
    check_exchanges(out, {1, 1, 500}, {1, 1, size});
  }
  parallel_for_each(queue, extent<2>(21, 40).tile(10, 16), [=](tiled_index<2> t) [[hc]] {
    exchange(out, t.global[0] * 40 + t.global[1], t.global[1]);
  });
  check_exchanges(out, {1, 21, 40}, {1, 10, 16});
  for (const int width : {20, 128}) {
    parallel_for_each(queue, extent<3>(2, 3, 200).tile(2, 2, width), [=](tiled_index<3> t) [[hc]] {
      exchange(out, (t.global[0] * 3 + t.global[1]) * 200 + t.global[2], t.global[2]);
    });
    check_exchanges(out, {2, 3, 200}, {2, 2, width});
  }
  for (const int width : {150, 192}) {
    parallel_for_each(queue, extent<2>(5, width),
                      [=](index<2> at) [[hc]] { exchange(out, at[0] * width + at[1], at[1]); });
    check_exchanges(out, {1, 5, width}, {1, 5, width});
  }
}

template <int Width> void sum_rows(const accelerator& target) {
  const ints starts = {0, 0, 1, 64, 128, 193, 400, 403};
  const int rows = static_cast<int>(starts.size()) - 1;
  const ints values = irregular(starts.back());
  const array_view<const int> start_of(rows + 1, starts), value_of(starts.back(), values);
  const array_view<int> sums(rows);
  const auto domain = extent<1>((rows + 2) * Width).tile(2 * lanes);
  parallel_for_each(target.get_default_view(), domain, [=](tiled_index<1> t) [[hc]] {
    const int row = t.global[0] / Width;
    if (row >= rows)
      return;
    int sum = 0;
    for (int k = start_of[row] + t.global[0] % Width; k < start_of[row + 1]; k += Width)
      sum += value_of[k];
    for (int distance = Width / 2; distance > 0; distance /= 2)
      sum += __shfl_down(sum, distance, Width);
    sum = __shfl(sum, 0, Width);
    if (__lane_id() % Width == row)
      sums[row] = sum;
  });
  CHECK_ELEMENTS(elements_of(sums), tabulate(rows, [&](int row) {
                   return std::accumulate(values.begin() + starts[row],
                                          values.begin() + starts[row + 1], 0);
                 }));
}

BOOST_DATA_TEST_CASE(some_lanes_sum_each_row, kernel_accelerators(), target) {
  sum_rows<lanes>(target);
  sum_rows<16>(target);
}

BOOST_AUTO_TEST_SUITE_END()
