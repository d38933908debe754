/// \file
/// Long tiles of fixed size, of which some lie across the end of the data or beyond it.
#include "support/amp_test.h"

#include <numeric>

using namespace amp_test;
using namespace concurrency;

BOOST_AUTO_TEST_SUITE(padded_tiles)

BOOST_DATA_TEST_CASE(a_guard_holds_for_any_part_of_a_tile, kernel_accelerators(), target) {
  constexpr int size = 256, length = 3 * size, outside = -1;
  std::vector<int> data(length);
  std::iota(data.begin(), data.end(), 1);
  const array_view<const int> in(length, data);
  for (const int count : {0, 1, size - 1, size, size + 1, size + 40, length - 1, length}) {
    BOOST_TEST_INFO_SCOPE("count " << count);
    std::vector<int> result(length);
    const array_view<int> out(length, result);
    parallel_for_each(target.default_view, out.extent.tile<size>(),
                      [=](tiled_index<size> t) restrict(amp) {
                        tile_static int cells[size];
                        cells[t.local[0]] = t.global[0] < count ? in[t.global] : outside;
                        t.barrier.wait();
                        if (t.global[0] <= count)
                          out[t.global] = cells[size - 1 - t.local[0]];
                      });
    std::vector<int> expected(length);
    for (int i = 0; i < length && i <= count; ++i) {
      const int mirror = i ^ (size - 1);
      expected[i] = mirror < count ? data[mirror] : outside;
    }
    CHECK_ELEMENTS(elements_of(out), expected);
  }
}

BOOST_AUTO_TEST_SUITE_END()
