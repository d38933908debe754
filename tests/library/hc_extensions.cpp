/// \file
/// What hcc added to the specification's index types, atomics and math functions.
#include "support/hc_test.h"

#include <amp.h>
#include <hc_math.hpp>

#include <cstdint>

BOOST_AUTO_TEST_SUITE(hc_extensions)

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_CASE(coordinates_take_one_integer_or_one_for_each_dimension) {
  CHECK_ELEMENTS(components_of(index<3>(7)), {7, 7, 7});
  CHECK_ELEMENTS(components_of(extent<4>(1, 2, 3, 4) * 2), {2, 4, 6, 8});
}

BOOST_DATA_TEST_CASE(every_thread_takes_part_in_the_extra_atomics, kernel_accelerators(), target) {
  std::vector<unsigned> counter_start = {0, 500, 0, 0};
  std::vector<std::int64_t> wide_start = {0, 0, -1, 0, 0, 5};
  std::vector<float> sum_start = {0};
  const array_view<unsigned> counters(counter_start);
  const array_view<std::int64_t> wide(wide_start);
  const array_view<float> sum(sum_start);
  parallel_for_each(target.get_default_view(), extent<1>(1001), [=](index<1> i) [[hc]] {
    const std::int64_t high_bit = std::int64_t{1} << (32 + i[0] % 4);
    if (__atomic_wrapinc(&counters[0], 9) == 9)
      __hsail_atomic_fetch_add_unsigned(&counters[2], 1);
    __atomic_wrapdec(&counters[1], 6);
    if (__hsail_atomic_compare_exchange_int64(&wide[0], 0, high_bit) == 0)
      __hsail_atomic_fetch_add_unsigned(&counters[3], 1);
    __hsail_atomic_fetch_sub_int64(&wide[1], std::int64_t{1} << 32);
    __hsail_atomic_fetch_and_int64(&wide[2], ~high_bit);
    __hsail_atomic_fetch_or_int64(&wide[3], high_bit);
    __hsail_atomic_fetch_xor_int64(&wide[4], high_bit);
    __hsail_atomic_exchange_int64(&wide[5], -7);
    concurrency::atomic_fetch_add(&sum[0], 1.5F);
    concurrency::atomic_fetch_sub(&sum[0], 0.5F);
  });
  // The first decrement wraps from 500 to 6, and 1,000 more follow.
  CHECK_ELEMENTS(elements_of(counters), {1, 0, 100, 1});
  BOOST_TEST(wide[1] == -1001 * (std::int64_t{1} << 32));
  BOOST_TEST(wide[2] == ~0xF00000000);
  BOOST_TEST(wide[3] == 0xF00000000);
  BOOST_TEST(wide[4] == 0x100000000);
  BOOST_TEST(wide[5] == -7);
  BOOST_TEST(sum[0] == 1001);
}

static double unannotated(int n) { return rsqrt(4 * n) + erfcinv(n); }

BOOST_DATA_TEST_CASE(math_takes_integers_and_halves_unqualified, kernel_accelerators(), target) {
  const array_view<double> out(3);
  parallel_for_each(target.get_default_view(), extent<1>(1), [=](index<1> i) [[hc]] {
    const __fp16 half = static_cast<float>(i[0] + 9);
    out[0] = unannotated(i[0] + 1);
    out[1] = precise_math::sqrt(half) + fast_math::exp10(i[0] + 0.0F);
    out[2] = pow(i[0] + 2, 3) + signbitf(-1.0F) + isnan(nan(0));
  });
  BOOST_TEST(out[0] == 0.5);
  BOOST_TEST(out[1] == 4);
  BOOST_TEST(out[2] == 10, boost::test_tools::tolerance(1e-15));
}

BOOST_AUTO_TEST_SUITE_END()
