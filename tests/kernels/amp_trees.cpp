/// \file
/// Small trees and scans in tiles of fixed size, whose memory the CPU keeps in registers.
#include "support/amp_test.h"

using namespace amp_test;
using namespace concurrency;

namespace {

constexpr int tiles = 3;

ints uneven_numbers(int count) {
  ints numbers;
  for (int i = 0; i < count; ++i)
    numbers.push_back(i * i % 23);
  return numbers;
}

template <class Number, int Size> void check_running_sums(const accelerator& target) {
  ints expected = uneven_numbers(tiles * Size), values = expected;
  const array_view<int> data(tiles * Size, values);
  parallel_for_each(target.default_view, data.extent.tile<Size>(),
                    [=](tiled_index<Size> t) restrict(amp) {
                      tile_static Number cells[Size];
                      const int own = t.local[0];
                      Number sum = data[t.global];
                      for (int distance = 1; distance < Size; distance *= 2) {
                        cells[own] = sum;
                        t.barrier.wait();
                        if (own >= distance)
                          sum += cells[own - distance];
                        t.barrier.wait();
                      }
                      data[t.global] = static_cast<int>(sum);
                    });
  for (int i = 0; i < tiles * Size; ++i)
    expected[i] += i % Size != 0 ? expected[i - 1] : 0;
  CHECK_ELEMENTS(elements_of(data), expected);
}

} // namespace

BOOST_AUTO_TEST_SUITE(trees)

BOOST_DATA_TEST_CASE(a_scan_reads_across_its_own_stores, kernel_accelerators(), target) {
  check_running_sums<int, 64>(target);
  check_running_sums<double, 48>(target);
}

BOOST_DATA_TEST_CASE(idle_threads_leave_their_elements_alone, kernel_accelerators(), target) {
  constexpr int rows = 4, columns = 32;
  ints expected = uneven_numbers(tiles * rows * columns), values = expected;
  const array_view<int, 2> data(tiles * rows, columns, values);
  parallel_for_each(target.default_view, data.extent.tile<rows, columns>(),
                    [=](tiled_index<rows, columns> t) restrict(amp) {
                      tile_static int cells[rows][columns];
                      const int y = t.local[0], x = t.local[1];
                      cells[y][x] = data[t.global];
                      t.barrier.wait();
                      for (int stride = 1; stride < columns; stride *= 2) {
                        if (y != 2 && x % (2 * stride) == 0)
                          cells[y][x] += cells[y][x + stride];
                        t.barrier.wait();
                      }
                      data[t.global] = cells[y][x];
                    });
  for (int stride = 1; stride < columns; stride *= 2)
    for (int i = 0; i < tiles * rows * columns; i += 2 * stride)
      expected[i] += i / columns % rows != 2 ? expected[i + stride] : 0;
  data.synchronize();
  CHECK_ELEMENTS(values, expected);
}

BOOST_AUTO_TEST_SUITE_END()
