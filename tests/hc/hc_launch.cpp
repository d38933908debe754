/// \file
/// What hc's launches allow beyond C++ AMP's, and what they refuse.
#include "support/hc_test.h"

#include <hc_math.hpp>

#include <cstdint>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(hc_launch)

static completion_future count_threads(const accelerator& target, const tiled_extent<2>& domain,
                                       const array_view<int>& count) {
  return parallel_for_each(target.get_default_view(), domain,
                           [=](tiled_index<2>) __HC__ { atomic_fetch_inc(&count[0]); });
}

BOOST_AUTO_TEST_CASE(a_tiled_extent_keeps_its_sizes) {
  for (const tiled_extent<2>& domain :
       {tiled_extent<2>(8, 9, 2, 3, 64), tiled_extent<2>(extent<2>(8, 9), 2, 3, 64),
        extent<2>(8, 9).tile_with_dynamic(2, 3, 64)}) {
    CHECK_ELEMENTS(components_of(domain), {8, 9});
    CHECK_ELEMENTS(ints(domain.tile_dim, domain.tile_dim + 2), {2, 3});
    BOOST_TEST(domain.get_dynamic_group_segment_size() == 64U);
  }
  BOOST_TEST(tiled_extent<1>(8, 2).get_dynamic_group_segment_size() == 0U);
}

BOOST_DATA_TEST_CASE(one_kernel_takes_any_tile_size, kernel_accelerators(), target) {
  constexpr int rows = 33, columns = 35;
  for (const extent<2> size :
       {extent<2>(1, 1), extent<2>(3, 5), extent<2>(4, 16), extent<2>(32, 32)}) {
    // A margin shows whether the tiles that are cut short run threads beyond the extent.
    ints data((rows + 32) * (columns + 32), -1);
    const array_view<int, 2> out(rows + 32, columns + 32, data);
    parallel_for_each(target.get_default_view(), extent<2>(rows, columns).tile(size[0], size[1]),
                      [=](tiled_index<2>& t) [[hc]] {
                        const bool is_consistent =
                            t.tile_origin + t.local == t.global &&
                            t.tile_origin[0] == t.tile[0] * size[0] &&
                            t.tile_dim[1] == std::min(size[1], columns - t.tile_origin[1]);
                        out[t] = is_consistent ? t.tile[1] * 100 + t.local[0] : -2;
                      });

    ints expected(data.size(), -1);
    for (int row = 0; row < rows; ++row)
      for (int column = 0; column < columns; ++column)
        expected[row * (columns + 32) + column] = column / size[1] * 100 + row % size[0];
    CHECK_ELEMENTS(elements_of(out), expected);
  }
}

/// Unannotated, as hc allows.
static int from_next_thread(const tiled_index<1>& t, int value) {
  int* const shared = static_cast<int*>(get_dynamic_group_segment_base_pointer());
  shared[t.local[0]] = value;
  t.barrier.wait();
  return shared[(t.local[0] + 1) % t.tile_dim[0]];
}

BOOST_DATA_TEST_CASE(each_tile_gets_its_dynamic_memory, kernel_accelerators(), target) {
  for (const int size : {1, 7, 256}) {
    const array_view<int> out(3 * size);
    parallel_for_each(target.get_default_view(),
                      out.get_extent().tile_with_dynamic(size, size * sizeof(int)),
                      [=](tiled_index<1> t) { out[t] = from_next_thread(t, t.global[0]); });
    for (int i = 0; i < 3 * size; ++i)
      BOOST_TEST(out[i] == i / size * size + (i + 1) % size);
  }
}

/// Unannotated too.
static float mixed_math(float x) {
  return hc::fast_math::floor(x) + hc::precise_math::cospi(2 * x);
}

BOOST_DATA_TEST_CASE(math_needs_no_namespace_or_annotation, kernel_accelerators(), target) {
  const array_view<double> out(1);
  parallel_for_each(target.get_default_view(), out.get_extent(), [=](index<1> i) [[hc]] {
    out[i] = sqrt(i[0] + 16) + rsqrt(i[0] + 4.0F) + pow(i[0] + 2.0, 3) + mixed_math(i[0] + 10.5F);
  });
  BOOST_TEST(out[0] == 21.5, boost::test_tools::tolerance(1e-6));
}

BOOST_DATA_TEST_CASE(a_kernel_object_may_exceed_4_kib, kernel_accelerators(), target) {
  constexpr int size = 5003;
  struct {
    std::uint8_t at[size];
  } table = {};
  const array_view<int, 2> out(2, size);
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < size; ++i)
      table.at[i] = static_cast<std::uint8_t>(i * 7 + round);
    parallel_for_each(target.get_default_view(), extent<1>(size),
                      [table, out, round](index<1>& i) [[hc]] { out[round][i] = table.at[i[0]]; });
  }
  for (int i = 0; i < size; ++i) {
    BOOST_TEST(out(0, i) == i * 7 % 256);
    BOOST_TEST(out(1, i) == (i * 7 + 1) % 256);
  }
}

BOOST_DATA_TEST_CASE(empty_data_and_domains_are_allowed, kernel_accelerators(), target) {
  ints nothing;
  const array_view<int> empty(nothing);
  const array<int> copied(empty, target.get_default_view());
  BOOST_TEST(ints(copied).empty());

  int count = 0;
  const array_view<int> counter(1, &count);
  const completion_future launched = count_threads(target, extent<2>(0, 4).tile(1, 1), counter);
  BOOST_TEST(!launched.valid());
  launched.wait();
  BOOST_TEST(counter[0] == 0);
}

BOOST_DATA_TEST_CASE(a_refused_launch_runs_nothing, kernel_accelerators(), target) {
  int count = 0;
  const array_view<int> counter(1, &count);
  const extent<2> domain(64, 64);
  const std::size_t too_many_bytes = target.get_max_tile_static_size() + 1;

  BOOST_CHECK_THROW(count_threads(target, extent<2>(4, -4).tile(1, 1), counter),
                    invalid_compute_domain);
  BOOST_CHECK_EXCEPTION(count_threads(target, domain.tile(1, 65), counter), runtime_exception,
                        mentions{"65"});
  BOOST_CHECK_EXCEPTION(count_threads(target, domain.tile(64, 32), counter), runtime_exception,
                        mentions{"1024"});
  BOOST_CHECK_THROW(count_threads(target, domain.tile(0, 8), counter), runtime_exception);
  BOOST_CHECK_THROW(count_threads(target, domain.tile_with_dynamic(8, 8, too_many_bytes), counter),
                    runtime_exception);
  count_threads(target, domain.tile(8, 8), counter);
  BOOST_TEST(counter[0] == 64 * 64);
}

BOOST_AUTO_TEST_SUITE_END()
