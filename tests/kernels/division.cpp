/// \file
/// The integer divisions that trap on the host.
#include "kernels/per_thread.h"

#include <cstdint>
#include <limits>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(division)

template <class T> static void check_overflow(const accelerator& target) {
  constexpr T lowest = -2 * (T(1) << (8 * sizeof(T) - 2));
  const std::vector<T> lows(threads, lowest), minus_ones(threads, -1);
  const array_view<const T> dividends(lows), divisors(minus_ones);
  // Which of the operands differ between threads decides what code a division gets.
  CHECK_ELEMENTS(run_threads(target, threads,
                             [=](int i) [[hc]] {
                               const auto wraps = [&](T a, T b) {
                                 return a / b == dividends[1] && a % b == 0 ? 1 : 0;
                               };
                               return wraps(dividends[i], divisors[i]) +
                                      wraps(dividends[i], divisors[0]) +
                                      wraps(dividends[0], divisors[i]) +
                                      wraps(dividends[0], divisors[0]);
                             }),
                 ints(threads, 4));
}

BOOST_DATA_TEST_CASE(the_lowest_value_by_minus_one_wraps, kernel_accelerators(), target) {
  check_overflow<std::int32_t>(target);
  check_overflow<std::int64_t>(target);
  check_overflow<__int128>(target);
}

BOOST_DATA_TEST_CASE(it_wraps_if_the_optimiser_knows_both, kernel_accelerators(), target) {
  CHECK_ELEMENTS(run_threads(target, threads,
                             [](int i) [[hc]] {
                               int lowest = std::numeric_limits<int>::min(), sum = i;
                               for (int divisor = -1; divisor <= 1; divisor += 2)
                                 sum += lowest / divisor / 0x40000000 + lowest % divisor;
                               return sum;
                             }),
                 counting(threads, -4));
}

BOOST_DATA_TEST_CASE(a_divisor_may_be_tested_afterwards, kernel_accelerators(), target) {
  const ints given = irregular(threads);
  const array_view<const int> in(given);
  const array_view<std::int64_t> ignored(threads);
  CHECK_ELEMENTS(run_threads(target, threads,
                             [=](int i) [[hc]] {
                               const int divisor = in[i];
                               const int quotient = i / divisor;
                               ignored[i] = quotient + ignored.get_extent()[0] % (in[0] - in[0]) +
                                            (std::int64_t{i} << 40) / divisor;
                               return divisor == 0 ? -1 : quotient;
                             }),
                 tabulate(threads, [&](int i) { return given[i] == 0 ? -1 : i / given[i]; }));
}

BOOST_DATA_TEST_CASE(a_thread_outlives_a_constant_zero, kernel_accelerators(), target) {
  const array_view<int> ignored(threads);
  CHECK_ELEMENTS(run_threads(target, threads,
                             [=](int i) [[hc]] {
                               for (int divisor = 0; divisor < 3; ++divisor)
                                 if (i % divisor == 1)
                                   atomic_fetch_add(&ignored[i], 1);
                               return i;
                             }),
                 counting(threads));
}

BOOST_AUTO_TEST_SUITE_END()
