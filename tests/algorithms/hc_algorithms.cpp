/// \file
/// What only hc has: empty views, integers of every size, pointers, and tiles that are cut short.
#include "algorithms/data.h"
#include "support/hc_test.h"

#include <hc_am.hpp>

BOOST_AUTO_TEST_SUITE(in_hc)

using namespace algorithm_test;
using namespace hc_test;
using hc::array_view;

BOOST_DATA_TEST_CASE(empty_views_do_nothing, kernel_accelerators(), target) {
  const auto queue = target.get_default_view();
  const array_view<signed char> none(0);
  const array_view<long> no_sums(0);
  hcamp::fill(queue, none, 1);
  hcamp::sort(queue, none);
  hcamp::inclusive_scan(queue, none, no_sums);
  BOOST_TEST(hcamp::reduce(queue, none, 7L) == 7);
  BOOST_TEST(hcamp::copy_if(queue, none, none, std::logical_not<signed char>()) == 0);
  BOOST_CHECK_EXCEPTION(hcamp::min_element(queue, none), hc::runtime_exception, mentions{"empty"});

  std::vector<long> counts = {5, 5};
  hcamp::histogram(queue, none, array_view<long>(counts));
  BOOST_CHECK(counts == std::vector<long>(2));
}

BOOST_DATA_TEST_CASE(bytes_are_summed_counted_and_sorted, kernel_accelerators(), target) {
  constexpr int count = 20011;
  std::vector<signed char> values = random_values<signed char>(count, -128, 127);
  hc::array<signed char> bytes(count, values.begin(), target.get_default_view());
  hc::array<long> wide(count, target.get_default_view());

  std::vector<long> expected(count);
  std::inclusive_scan(values.begin(), values.end(), expected.begin(), std::plus<long>(), 0L);
  hcamp::inclusive_scan(bytes, wide);
  BOOST_CHECK(std::vector<long>(wide) == expected);
  BOOST_TEST(hcamp::reduce(bytes, 0L) == expected.back());
  BOOST_TEST(hcamp::min_element(bytes).position ==
             std::min_element(values.begin(), values.end()) - values.begin());

  const long zeros = std::count(values.begin(), values.end(), 0);
  hcamp::histogram(bytes, wide);
  BOOST_TEST(array_view<const long>(wide)[0] == zeros);
  BOOST_TEST(hcamp::copy_if(bytes, array_view<signed char>(count),
                            std::logical_not<signed char>()) == zeros);

  hcamp::sort(bytes);
  std::sort(values.begin(), values.end());
  BOOST_CHECK(std::vector<signed char>(bytes) == values);
}

BOOST_DATA_TEST_CASE(doubles_are_sorted_with_short_values, kernel_accelerators(), target) {
  constexpr int count = 6007;
  std::vector<double> keys = random_values<double>(count, -(1LL << 53), 1LL << 53);
  keys[1] = -HUGE_VAL;
  keys[2] = 1e-310;
  const ints expected = stable_order(keys, std::less<double>());
  std::vector<short> origins(count);
  std::iota(origins.begin(), origins.end(), 0);
  hcamp::sort_by_key(target.get_default_view(), array_view<double>(keys),
                     array_view<short>(origins));
  BOOST_CHECK(std::equal(origins.begin(), origins.end(), expected.begin()));
  BOOST_CHECK(std::is_sorted(keys.begin(), keys.end()));
}

// Few of these fit a tile, so the sums pass along several links of the chain of tiles.
struct bulky {
  bulky operator+(const bulky& next) const { return {compose()(map, next.map), {}}; }

  affine map;
  char rest[300];
};

BOOST_DATA_TEST_CASE(large_records_are_scanned, kernel_accelerators(), target) {
  std::vector<bulky> actual;
  for (const affine& map : random_maps(2003))
    actual.push_back({map, {}});
  std::vector<bulky> expected = actual;
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  const array_view<bulky> records(actual);
  hcamp::inclusive_scan(target.get_default_view(), records, records);
  records.synchronize();
  BOOST_CHECK(same_bytes(actual, expected));
}

BOOST_DATA_TEST_CASE(a_function_may_follow_a_pointer, kernel_accelerators(), target) {
  hc::accelerator device = target;
  const int squares[] = {0, 1, 4, 9};
  int* const table = hc::am_alloc(sizeof squares, device, 0);
  device.get_default_view().copy(squares, table, sizeof squares);
  ints cells = {3, 1, 2};
  const array_view<int> values(cells);
  hcamp::transform(device.get_default_view(), values, values, [=](int i) { return table[i]; });
  hc::am_free(table);
  CHECK_ELEMENTS(elements_of(values), {9, 1, 4});
}

BOOST_DATA_TEST_CASE(a_tile_that_is_cut_short_sums_its_own_threads, kernel_accelerators(), target) {
  constexpr int count = 250;
  for (const int tile : {1, 100, 249}) {
    const array_view<int, 2> sums(count, 2);
    hc::parallel_for_each(target.get_default_view(), hc::extent<1>(count).tile(tile),
                          [=](hc::tiled_index<1> t) [[hc]] {
                            sums(t.global[0], 0) =
                                hcamp::tile_reduce(t, 1) + hcamp::tile_reduce(t, 1000);
                            sums(t.global[0], 1) = hcamp::tile_exclusive_scan(t, 2);
                          });
    ints expected;
    for (int i = 0; i < count; ++i)
      expected.insert(expected.end(),
                      {1001 * std::min(tile, count - i / tile * tile), i % tile * 2});
    BOOST_TEST((elements_of(sums) == expected), "tile " << tile);
  }
}

BOOST_AUTO_TEST_SUITE_END()
