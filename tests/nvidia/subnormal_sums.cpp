/// \file
/// An atomic addition of floats keeps subnormal numbers, which a GPU's own instruction flushes.
#include "kernels/per_thread.h"

#include <array>
#include <climits>
#include <limits>

BOOST_AUTO_TEST_SUITE(subnormal_sums)

using namespace hc_test;
using namespace hc;

BOOST_DATA_TEST_CASE(in_the_addend_the_sum_or_the_result, kernel_accelerators(), target) {
  constexpr float tiniest = std::numeric_limits<float>::denorm_min();
  constexpr float normal = std::numeric_limits<float>::min();
  constexpr int count = 128;
  std::vector<float> sums = {0, tiniest, count * normal + 256 * tiniest, tiniest, 1, 0};
  const std::vector<float> addends = {tiniest, 0, -normal, 0x1p-101F, tiniest, 3 * tiniest};
  const array_view<float> sum(sums);
  const array_view<const float> addend(addends);
  parallel_for_each(target.get_default_view(), extent<1>(count), [=](hc::index<1>) [[hc]] {
    for (int k = 0; k < 5; ++k)
      atomic_fetch_add(&sum[k], addend[k]);
    auto* const word = reinterpret_cast<unsigned*>(&sum[5]);
    unsigned seen = 0;
    while (!atomic_compare_exchange(
        word, &seen, __builtin_bit_cast(unsigned, __builtin_bit_cast(float, seen) + addend[5]))) {
    }
  });
  sum.synchronize();
  const std::vector<float> expected = {count * tiniest,   tiniest, 256 * tiniest,
                                       count * 0x1p-101F, 1,       3 * count * tiniest};
  BOOST_TEST(sums == expected, boost::test_tools::per_element());
}

BOOST_DATA_TEST_CASE(results_and_zeros_keep_their_bits, kernel_accelerators(), target) {
  // As floats: a subnormal number and -0 twice, and then what is added to them.
  const array_view<int> bits(3);
  bits[0] = 7, bits[1] = bits[2] = INT_MIN;
  const array_view<float> sum = bits.reinterpret_as<float>();
  const std::array addends = {5, 0, INT_MIN};
  const ints earlier = run_threads(target, 1, [=](int) [[hc]] {
    atomic_fetch_add(&sum[1], __builtin_bit_cast(float, addends[1]));
    atomic_fetch_add(&sum[2], __builtin_bit_cast(float, addends[2]));
    return __builtin_bit_cast(int,
                              atomic_fetch_add(&sum[0], __builtin_bit_cast(float, addends[0])));
  });
  CHECK_ELEMENTS(earlier, {7});
  CHECK_ELEMENTS(elements_of(bits), {12, 0, INT_MIN});
}

BOOST_AUTO_TEST_SUITE_END()
