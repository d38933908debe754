/// \file
/// Counting in tile memory, where a GPU may give each lane its own copy of the bins.
#include "support/amp_test.h"

BOOST_AUTO_TEST_SUITE(amp_tile_bins)

using namespace amp_test;
using namespace concurrency;

BOOST_DATA_TEST_CASE(a_bin_is_its_start_plus_all_additions, kernel_accelerators(), target) {
  constexpr int tile = 128, tiles = 3, bins = 11;
  ints keys, expected;
  for (int i = 0; i < tiles * bins; ++i)
    expected.push_back(1001 * (100 + i % bins));
  for (int i = 0; i < 5 * tile * tiles; ++i) {
    keys.push_back(i * i % 97 % bins);
    expected[i / tile % tiles * bins + keys.back()] += i % tile - 1000;
  }
  const array_view<const int> key(keys);
  const array_view<int> totals(tiles * bins);
  parallel_for_each(target.default_view, extent<1>(tile * tiles).tile<tile>(),
                    [=](tiled_index<tile> t) restrict(amp) {
                      tile_static int counts[2][bins];
                      const int own = t.local[0];
                      // Many threads store the same value.
                      counts[0][own % bins] = counts[1][own % bins] = 100 + own % bins;
                      t.barrier.wait();
                      for (int i = t.global[0]; i < key.extent[0]; i += tile * tiles) {
                        atomic_fetch_add(&counts[0][key[i]], own);
                        atomic_fetch_sub(&counts[1][key[i]], 1);
                      }
                      t.barrier.wait();
                      if (own < bins)
                        totals[t.tile[0] * bins + own] = counts[0][own] + 1000 * counts[1][own];
                    });
  CHECK_ELEMENTS(elements_of(totals), expected);
}

BOOST_AUTO_TEST_SUITE_END()
