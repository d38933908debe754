/// \file
/// fill, transform, copy_if and histogram, and what all algorithms do with their operands.
#include "algorithms/data.h"
#include "support/amp_test.h"

#include <cmath>

BOOST_AUTO_TEST_SUITE(elements)

using namespace algorithm_test;
using namespace amp_test;
using concurrency::array_view;

struct scaled {
  int operator()(int x) const restrict(cpu, amp) { return factor * x; }
  int operator()(int x, int y) const restrict(cpu, amp) { return factor * x + y; }
  int factor;
};

struct below {
  bool operator()(int x) const restrict(cpu, amp) { return x < limit; }
  int limit;
};

BOOST_DATA_TEST_CASE(sections_change_only_their_own_elements, kernel_accelerators(), target) {
  ints cells = counting(12);
  const array_view<int, 2> grid(3, 4, cells);
  const auto queue = target.get_default_view();
  hcamp::fill(queue, grid.section(1, 1, 2, 2), -1);
  CHECK_ELEMENTS(elements_of(grid), {0, 1, 2, 3, 4, -1, -1, 7, 8, -1, -1, 11});
  hcamp::transform(queue, grid.section(0, 0, 3, 1), grid.section(0, 3, 3, 1),
                   grid.section(0, 1, 3, 1), scaled{10});
  CHECK_ELEMENTS(elements_of(grid), {0, 3, 2, 3, 4, 47, -1, 7, 8, 91, -1, 11});
  BOOST_TEST(hcamp::copy_if(queue, grid.section(0, 0, 3, 3), grid.section(0, 2, 3, 2), below{3}) ==
             4);
  CHECK_ELEMENTS(elements_of(grid), {0, 3, 0, 2, 4, 47, -1, -1, 8, 91, -1, 11});
}

BOOST_DATA_TEST_CASE(an_output_may_overlap_its_input, kernel_accelerators(), target) {
  constexpr int count = 5000;
  for (const int shift : {0, 1, 2}) {
    ints actual = counting(count + 2);
    ints expected = actual;
    std::transform(actual.begin() + 1, actual.end() - 1, expected.begin() + shift, scaled{3});
    const array_view<int> all(actual);
    hcamp::transform(target.get_default_view(), all.section(1, count), all.section(shift, count),
                     scaled{3});
    BOOST_TEST((elements_of(all) == expected), "shift " << shift);
  }
}

BOOST_DATA_TEST_CASE(a_function_may_read_views_and_is_kept_in_range, kernel_accelerators(),
                     target) {
  const ints places = {0, 1, 2, 1 << 28};
  ints cells = {10, 20, 30, 40};
  const array_view<int> table(cells);
  hcamp::transform(target.get_default_view(), array_view<const int>(places), table,
                   [=](int place) restrict(amp) { return table[place] + 1; });
  CHECK_ELEMENTS(elements_of(table), {11, 21, 31, 1});
}

BOOST_DATA_TEST_CASE(copy_if_keeps_the_order_and_leaves_the_rest, kernel_accelerators(), target) {
  for (const int size : sizes)
    for (const int limit : {0, 3, 50, 100})
      BOOST_TEST_CONTEXT("size " << size << ", limit " << limit) {
        const ints values = random_values(size, 0, 99);
        ints expected(size, -1);
        const auto count =
            std::copy_if(values.begin(), values.end(), expected.begin(), below{limit}) -
            expected.begin();
        concurrency::array<int> input(size, values.begin(), target.get_default_view());
        concurrency::array<int> output(size, target.get_default_view());
        hcamp::fill(output, -1);
        BOOST_TEST(hcamp::copy_if(input, output, below{limit}) == count);
        BOOST_CHECK(elements_of(output) == expected);

        std::copy(values.begin() + count, values.end(), expected.begin() + count);
        BOOST_TEST(hcamp::copy_if(input, input, below{limit}) == count);
        BOOST_CHECK(elements_of(input) == expected);
      }
}

BOOST_DATA_TEST_CASE(copy_if_stops_at_the_end_of_its_output, kernel_accelerators(), target) {
  const ints values = counting(9000);
  ints cells(5, -1);
  const array_view<int> output(cells);
  BOOST_CHECK_EXCEPTION(hcamp::copy_if(target.get_default_view(), array_view<const int>(values),
                                       output.section(1, 3), below{8500}),
                        concurrency::runtime_exception,
                        mentions{"8500 elements to copy, but its output holds only 3"});
  CHECK_ELEMENTS(elements_of(output), {-1, 0, 1, 2, -1});
}

BOOST_DATA_TEST_CASE(a_histogram_leaves_out_what_has_no_bin, kernel_accelerators(), target) {
  for (const int bin_count : {1, 7, 5000}) {
    const ints values = random_values(20011, -3, bin_count);
    ints expected(bin_count);
    for (const int value : values)
      if (value >= 0 && 2 * value < bin_count)
        ++expected[2 * value];
    ints counts(bin_count, 99);
    const array_view<int> bins(counts);
    hcamp::histogram(target.get_default_view(), array_view<const int>(values), bins, scaled{2});
    BOOST_TEST((elements_of(bins) == expected), bin_count << " bins");
  }
}

BOOST_DATA_TEST_CASE(a_float_falls_into_the_bin_below_it, kernel_accelerators(), target) {
  const std::vector<float> values = {-0.5f, 0, 0.9f, 1.5f, 2, NAN, INFINITY, -1e30f};
  const array_view<int> bins(2);
  hcamp::histogram(target.get_default_view(), array_view<const float>(values), bins);
  CHECK_ELEMENTS(elements_of(bins), {2, 1});
}

BOOST_AUTO_TEST_CASE(mismatched_extents_are_named) {
  const array_view<int> three(3);
  const array_view<int> four(4);
  const auto names_both = [](const std::exception& failure) {
    return mentions{"(3)"}(failure) && mentions{"(4)"}(failure);
  };
  using concurrency::runtime_exception;
  BOOST_CHECK_EXCEPTION(hcamp::transform(three, four, scaled{1}), runtime_exception, names_both);
  BOOST_CHECK_EXCEPTION(hcamp::exclusive_scan(three, four), runtime_exception, names_both);
  BOOST_CHECK_EXCEPTION(hcamp::sort_by_key(three, four, scaled{1}), runtime_exception, names_both);
  const array_view<int, 2> wide(2, 3);
  BOOST_CHECK_EXCEPTION(hcamp::transform(wide, wide, array_view<int, 2>(3, 2), scaled{1}),
                        runtime_exception, mentions{"(2, 3) and an output with the extent (3, 2)"});
  BOOST_CHECK_EXCEPTION(hcamp::sort_by_key(four, four, scaled{1}), runtime_exception,
                        mentions{"overlap"});
  BOOST_CHECK_EXCEPTION(hcamp::fill(array_view<int, 2>(1 << 16, 1 << 16), 0), runtime_exception,
                        mentions{"4294967296 elements"});
}

// Only an accelerator with memory of its own leaves the source as it was.
BOOST_AUTO_TEST_CASE(data_stays_where_it_is) {
  ints cells(12, 7);
  const array_view<int, 2> grid(3, 4, cells);
  hcamp::fill(concurrency::accelerator(L"ref").get_default_view(), grid, 1);
  hcamp::transform(grid, grid, grid, scaled{1});
  hcamp::exclusive_scan(grid.section(0, 0, 3, 2), grid.section(0, 1, 3, 2));
  BOOST_TEST(hcamp::reduce(grid) == 42);
  CHECK_ELEMENTS(cells, ints(12, 7));
  CHECK_ELEMENTS(elements_of(grid), {2, 0, 2, 2, 2, 4, 6, 2, 2, 8, 10, 2});
}

BOOST_AUTO_TEST_SUITE_END()
