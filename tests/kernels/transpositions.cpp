/// \file
/// Accesses that are adjacent down a column of threads, at sizes that leave something over.
#include "kernels/per_thread.h"

#include <numeric>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(transpositions)

namespace {

constexpr int rows = 70, columns = 101;

template <class T> std::vector<T> numbered(int count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), T{1});
  return values;
}

template <class T> void check_both_ways(const accelerator& target) {
  const std::vector<T> data = numbered<T>(rows * columns);
  const array_view<const T, 2> in(rows, columns, data);
  const array_view<T, 2> loaded(columns, rows), stored(columns, rows);
  parallel_for_each(target.get_default_view(), loaded.get_extent(),
                    [=](index<2> at) [[hc]] { loaded[at] = in(at[1], at[0]); });
  parallel_for_each(target.get_default_view(), in.get_extent(),
                    [=](index<2> at) [[hc]] { stored(at[1], at[0]) = in[at]; });
  const auto expected =
      tabulate(rows * columns, [&](int i) { return data[i % rows * columns + i / rows]; });
  CHECK_ELEMENTS(elements_of(loaded), expected);
  CHECK_ELEMENTS(elements_of(stored), expected);
}

} // namespace

BOOST_DATA_TEST_CASE(words_of_both_sizes, kernel_accelerators(), target) {
  check_both_ways<float>(target);
  check_both_ways<std::int64_t>(target);
}

BOOST_DATA_TEST_CASE(a_guard_keeps_the_other_elements, kernel_accelerators(), target) {
  ints data = numbered<int>(rows * columns);
  const array_view<int, 2> matrix(columns, rows, data);
  parallel_for_each(target.get_default_view(), extent<2>(rows, columns), [=](index<2> at) [[hc]] {
    if (at[1] > at[0])
      matrix(at[1], at[0]) *= -1;
  });
  CHECK_ELEMENTS(elements_of(matrix), tabulate(rows * columns, [](int i) {
                   return i / rows > i % rows ? -(i + 1) : i + 1;
                 }));
}

BOOST_DATA_TEST_CASE(a_clamped_row_is_not_adjacent, kernel_accelerators(), target) {
  const ints data = numbered<int>(rows * columns);
  const array_view<const int, 2> in(columns, rows, data);
  const array_view<int, 2> out(rows, columns);
  const auto body = [=](int row, int column)
                        [[cpu, hc]] { return in(column, row < 33 ? row : 33); };
  parallel_for_each(target.get_default_view(), out.get_extent(),
                    [=](index<2> at) [[hc]] { out[at] = body(at[0], at[1]); });
  CHECK_ELEMENTS(elements_of(out),
                 tabulate(rows * columns, [&](int i) { return body(i / columns, i % columns); }));
}

BOOST_DATA_TEST_CASE(through_tile_memory, kernel_accelerators(), target) {
  constexpr int height = 10, width = 35;
  const array_view<int, 2> out(2 * height, 2 * width);
  parallel_for_each(target.get_default_view(), out.get_extent().tile(height, width),
                    [=](tiled_index<2> t) [[hc]] {
                      tile_static int turned[width][height + 1];
                      turned[t.local[1]][t.local[0]] = t.global[0] * 100 + t.global[1];
                      t.barrier.wait();
                      out[t.global] = turned[width - 1 - t.local[1]][t.local[0]];
                    });
  CHECK_ELEMENTS(elements_of(out), tabulate(4 * height * width, [](int i) {
                   const int column = i % (2 * width);
                   return i / (2 * width) * 100 + column / width * width + width - 1 -
                          column % width;
                 }));
}

BOOST_AUTO_TEST_SUITE_END()
