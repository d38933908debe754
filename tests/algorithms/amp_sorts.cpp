/// \file
/// The radix sort and the merge sort.
#include "algorithms/data.h"
#include "support/amp_test.h"

#include <cmath>
#include <limits>

BOOST_AUTO_TEST_SUITE(sorts)

using namespace algorithm_test;
using namespace amp_test;
using concurrency::array_view;

BOOST_DATA_TEST_CASE(integers_go_in_either_order, kernel_accelerators(), target) {
  for (const int size : sizes)
    BOOST_TEST_CONTEXT("size " << size) {
      ints expected = random_values(size, INT32_MIN, INT32_MAX);
      expected.front() = INT32_MAX;
      expected.back() = INT32_MIN;
      concurrency::array<int> keys(size, expected.begin(), target.get_default_view());
      hcamp::sort(keys);
      std::sort(expected.begin(), expected.end());
      BOOST_CHECK(elements_of(keys) == expected);

      hcamp::sort(keys.reinterpret_as<unsigned>(), std::greater<unsigned>());
      std::sort(expected.begin(), expected.end(), std::greater<unsigned>());
      BOOST_CHECK(elements_of(keys) == expected);
    }
}

// On `ref` a tile then sorts several blocks, and a GPU has more than one group of tiles.
BOOST_DATA_TEST_CASE(many_keys_with_few_values, kernel_accelerators(), target) {
  ints expected = random_values(300007, -2, 300);
  concurrency::array<int> keys(300007, expected.begin(), target.get_default_view());
  hcamp::sort(keys);
  std::sort(expected.begin(), expected.end());
  BOOST_CHECK(elements_of(keys) == expected);
}

BOOST_DATA_TEST_CASE(zeros_are_equal_and_nans_come_last, kernel_accelerators(), target) {
  using limits = std::numeric_limits<float>;
  const float kinds[] = {0.0f,
                         -0.0f,
                         NAN,
                         -NAN,
                         INFINITY,
                         -INFINITY,
                         1.5f,
                         -1.5f,
                         1.25f,
                         limits::denorm_min(),
                         -limits::denorm_min(),
                         limits::lowest()};
  constexpr int count = 7001;
  std::vector<float> original;
  for (const int kind : random_values(count, 0, std::size(kinds) - 1))
    original.push_back(kinds[kind]);

  for (const bool descends : {false, true}) {
    const ints expected = stable_order(original, [&](float a, float b) {
      if (std::isnan(a) || std::isnan(b))
        return !std::isnan(a);
      return descends ? a > b : a < b;
    });
    const std::vector<float> expected_keys = in_order(original, expected);

    concurrency::array<float> keys(count, original.begin(), target.get_default_view());
    concurrency::array<float> keys_alone = keys;
    const array_view<int> origins(count);
    copy(counting(count).begin(), origins);
    if (descends) {
      hcamp::sort_by_key(keys, origins, hcamp::descending());
      hcamp::sort(keys_alone, hcamp::descending());
    } else {
      hcamp::sort_by_key(keys, origins);
      hcamp::sort(keys_alone);
    }
    BOOST_CHECK(elements_of(origins) == expected);
    BOOST_CHECK(same_bytes<float>(keys, expected_keys));
    BOOST_CHECK(same_bytes<float>(keys_alone, expected_keys));
  }
}

BOOST_DATA_TEST_CASE(a_comparison_sorts_records_stably, kernel_accelerators(), target) {
  const auto by_shift = [](const affine& a, const affine& b)
                            restrict(cpu, amp) { return a.shift % 61 < b.shift % 61; };
  for (const int size : {1, 2, 3, 4, 5, 255, 256, 257, 3001})
    BOOST_TEST_CONTEXT("size " << size) {
      const std::vector<affine> original = random_maps(size);
      std::vector<affine> actual = original;
      ints origins = counting(size);
      hcamp::sort_by_key(target.get_default_view(), array_view<affine>(actual),
                         array_view<int>(origins), by_shift);
      BOOST_CHECK(origins == stable_order(original, by_shift));
      BOOST_CHECK(same_bytes(actual, in_order(original, origins)));
    }
}

BOOST_DATA_TEST_CASE(a_comparison_that_is_no_order_stays_in_range, kernel_accelerators(), target) {
  ints cells = random_values(3000, 0, 99);
  std::fill_n(cells.begin(), 1000, -1);
  std::fill_n(cells.begin() + 2001, 999, -1);
  const array_view<int> all(cells);
  hcamp::sort(target.get_default_view(), all.section(1000, 1001),
              [](int a, int b) restrict(amp) { return (a * 7 + b) % 3 == 0; });
  const ints after = elements_of(all);
  for (int i = 0; i < 3000; ++i)
    BOOST_TEST_REQUIRE((after[i] >= 0) == (i >= 1000 && i <= 2000), "element " << i);
}

BOOST_DATA_TEST_CASE(a_section_is_sorted_in_row_major_order, kernel_accelerators(), target) {
  ints cells = {9, 8, 7, 6, 5, 4, 3, 2, 1};
  const array_view<int, 2> grid(3, 3, cells);
  hcamp::sort(target.get_default_view(), grid.section(0, 1, 3, 2));
  CHECK_ELEMENTS(elements_of(grid), {9, 1, 2, 6, 4, 5, 3, 7, 8});
}

BOOST_AUTO_TEST_SUITE_END()
