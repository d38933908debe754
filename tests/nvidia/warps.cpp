/// \file
/// Exchanges that only some lanes reach, for a GPU that runs a wavefront in one warp.
#include "kernels/per_thread.h"

#include <numeric>

BOOST_AUTO_TEST_SUITE(warps)

using namespace hc_test;
using namespace hc;

/// How many lanes of the thread's wavefront, in a launch of that size, pass the test.
template <class Test> int lanes_with(int thread, int size, const Test& test) {
  int count = 0;
  for (int other = thread / 64 * 64; other < std::min(size, thread / 64 * 64 + 64); ++other)
    count += test(other) ? 1 : 0;
  return count;
}

BOOST_DATA_TEST_CASE(lanes_drop_out_of_nested_loops, kernel_accelerators(), target) {
  for (const int size : {64 * 5, threads}) {
    const auto takes_part = [](int i, int outer, int inner)
                                [[cpu, hc]] { return (i + outer * inner) % 3 != 0; };
    const ints found = run_threads(target, size, [=](int i) [[hc]] {
      int sum = 0;
      for (int outer = 0; outer < i % 4; ++outer) {
        for (int inner = 0; inner < i % 7; ++inner)
          if (takes_part(i, outer, inner))
            sum += __popcount_u32_b64(__ballot(1));
        for (int alone = 0; alone < i % 5; ++alone)
          sum ^= sum >> 3 & 1;
      }
      return sum + __popcount_u32_b64(__ballot(1));
    });
    CHECK_ELEMENTS(found, tabulate(size, [&](int i) {
                     int sum = 0;
                     for (int outer = 0; outer < i % 4; ++outer) {
                       for (int inner = 0; inner < i % 7; ++inner)
                         if (takes_part(i, outer, inner))
                           sum += lanes_with(i, size, [&](int other) {
                             return outer < other % 4 && inner < other % 7 &&
                                    takes_part(other, outer, inner);
                           });
                       for (int alone = 0; alone < i % 5; ++alone)
                         sum ^= sum >> 3 & 1;
                     }
                     return sum + lanes_with(i, size, [](int) { return true; });
                   }));
  }
}

BOOST_DATA_TEST_CASE(a_wavefront_sums_a_row_of_any_length, kernel_accelerators(), target) {
  constexpr int rows = 11;
  const ints starts = tabulate(rows + 1, [](int row) { return row * row * 7; });
  const ints numbers = irregular(starts.back());
  const array_view<const int> first(rows + 1, starts), in(starts.back(), numbers);
  const array_view<int> sums(rows);
  parallel_for_each(target.get_default_view(), extent<1>(12 * 64).tile(128),
                    [=](tiled_index<1> t) [[hc]] {
                      const int row = t.global[0] / 64, lane = t.local[0] % 64;
                      if (row >= rows)
                        return;
                      int sum = 0;
                      for (int at = first[row] + lane; at < first[row + 1]; at += 64)
                        sum += in[at];
                      for (int mask = 1; mask < 64; mask *= 2)
                        sum += __shfl_xor(sum, mask);
                      if (lane == row)
                        sums[row] = sum;
                    });
  CHECK_ELEMENTS(elements_of(sums), tabulate(rows, [&](int row) {
                   return std::accumulate(&numbers[starts[row]], numbers.data() + starts[row + 1],
                                          0);
                 }));
}

BOOST_DATA_TEST_CASE(the_first_lanes_finish_a_tiles_scan, kernel_accelerators(), target) {
  constexpr int size = 5 * 256;
  const ints numbers = irregular(size);
  const array_view<const int> in(size, numbers);
  const array_view<int> out(size);
  parallel_for_each(target.get_default_view(), out.get_extent().tile(256),
                    [=](tiled_index<1> t) [[hc]] {
                      tile_static int totals[4];
                      const int own = t.local[0];
                      const auto scan = [=](int value, int lanes) [[hc]] {
                        for (int distance = 1; distance < lanes; distance *= 2) {
                          const int earlier = __shfl_up(value, distance);
                          value += own % 64 >= distance ? earlier : 0;
                        }
                        return value;
                      };
                      const int sum = scan(in[t.global], 64);
                      if (own % 64 == 63)
                        totals[own / 64] = sum;
                      t.barrier.wait();
                      if (own < 4)
                        totals[own] = scan(totals[own], 4);
                      t.barrier.wait();
                      out[t.global] = sum + (own >= 64 ? totals[own / 64 - 1] : 0);
                    });
  CHECK_ELEMENTS(elements_of(out), tabulate(size, [&](int i) {
                   return std::accumulate(&numbers[i / 256 * 256], &numbers[i] + 1, 0);
                 }));
}

BOOST_AUTO_TEST_SUITE_END()
