/// \file
/// Reductions and scans.
#include "algorithms/data.h"
#include "support/amp_test.h"

#include <cmath>

BOOST_AUTO_TEST_SUITE(sums)

using namespace algorithm_test;
using namespace amp_test;
using concurrency::array_view;

BOOST_DATA_TEST_CASE(reductions_match_the_standard_library, kernel_accelerators(), target) {
  for (const int size : sizes)
    BOOST_TEST_CONTEXT("size " << size) {
      const ints values = random_values(size, -99, 99);
      const concurrency::array<int> data(size, values.begin(), target.get_default_view());
      BOOST_TEST(hcamp::reduce(data, 5) == std::accumulate(values.begin(), values.end(), 5));
      BOOST_TEST(hcamp::transform_reduce(data, data, 1, hcamp::plus(),
                                         [](int a, int b) restrict(amp) { return a * b; }) ==
                 std::inner_product(values.begin(), values.end(), values.begin(), 1));
      // A predicate's result counts as one, whatever its value.
      const auto low_bits = [](int x) restrict(cpu, amp) { return x & 6; };
      BOOST_TEST(hcamp::count_if(data, low_bits) ==
                 std::count_if(values.begin(), values.end(), low_bits));
    }
}

BOOST_DATA_TEST_CASE(extremes_are_the_first_and_pass_over_nans, kernel_accelerators(), target) {
  const auto queue = target.get_default_view();
  for (const int size : sizes)
    BOOST_TEST_CONTEXT("size " << size) {
      std::vector<float> values = random_values<float>(size, -300, 300);
      const auto least = std::min_element(values.begin(), values.end());
      const auto most = std::max_element(values.begin(), values.end());
      for (auto next = values.begin(); next < values.end();
           next += std::min(3L, values.end() - next))
        if (next != least && next != most)
          *next = NAN;
      const array_view<const float> data(values);
      const hcamp::located<float> lowest = hcamp::min_element(queue, data);
      BOOST_TEST(lowest.value == *least);
      BOOST_TEST(lowest.position == least - values.begin());
      BOOST_TEST(hcamp::max_element(queue, data).position == most - values.begin());
    }
  const std::vector<float> nothing(100, NAN);
  BOOST_TEST(hcamp::max_element(queue, array_view<const float>(nothing)).position == 0);

  const std::vector<float> cells = {9, 1, -4, 9, 4, 2};
  const auto by_size = [](float a, float b) restrict(amp) { return a * a < b * b; };
  const array_view<const float, 2> grid(2, 3, cells);
  BOOST_TEST(hcamp::max_element(queue, grid.section(0, 1, 2, 2), by_size).position == 1);
}

BOOST_DATA_TEST_CASE(scans_keep_the_order_of_operands, kernel_accelerators(), target) {
  for (const int size : sizes)
    BOOST_TEST_CONTEXT("size " << size) {
      std::vector<affine> actual = random_maps(size);
      std::vector<affine> expected = actual;
      const array_view<affine> maps(actual);
      hcamp::inclusive_scan(target.get_default_view(), maps, maps, compose());
      std::partial_sum(expected.begin(), expected.end(), expected.begin(), compose());
      maps.synchronize();
      BOOST_CHECK(same_bytes(actual, expected));

      const affine start(3, 4, 0);
      hcamp::exclusive_scan(target.get_default_view(), maps, maps, start, compose());
      std::exclusive_scan(expected.begin(), expected.end(), expected.begin(), start, compose());
      maps.synchronize();
      BOOST_CHECK(same_bytes(actual, expected));
    }
}

BOOST_DATA_TEST_CASE(a_scan_may_shift_its_elements, kernel_accelerators(), target) {
  constexpr int count = 20000;
  ints cells(count + 1, 1);
  const array_view<int> all(cells);
  hcamp::exclusive_scan(target.get_default_view(), all.section(0, count), all.section(1, count), 2);
  BOOST_CHECK(elements_of(all) == counting(count + 1, 1));
}

BOOST_DATA_TEST_CASE(sums_of_floats_have_the_same_bits_in_each_run, kernel_accelerators(), target) {
  constexpr int count = 100003;
  std::vector<float> values = random_values<float>(count, 1, 1 << 20);
  for (float& value : values)
    value = 1 / value;
  const concurrency::array<float> terms(count, values.begin(), target.get_default_view());
  concurrency::array<float> sums(count, target.get_default_view());
  const float total = hcamp::reduce(terms);
  hcamp::inclusive_scan(terms, sums);
  const std::vector<float> first = sums;
  const double exact = std::accumulate(values.begin(), values.end(), 0.0);
  BOOST_TEST(std::abs(total / exact - 1) < 1e-5);
  BOOST_TEST(std::abs(first.back() / exact - 1) < 1e-5);
  for (int run = 0; run < 4; ++run) {
    BOOST_TEST(hcamp::reduce(terms) == total);
    hcamp::inclusive_scan(terms, sums);
    BOOST_CHECK(same_bytes<float>(sums, first));
  }
}

BOOST_AUTO_TEST_SUITE_END()
