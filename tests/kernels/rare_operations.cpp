/// \file
/// Operations for which some target has neither an instruction nor a library function.
#include "kernels/per_thread.h"

#include <cmath>
#include <cstdint>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(rare_operations)

template <class Integer> static int digest(Integer value) [[cpu, hc]] {
  return static_cast<int>(value % 1000003);
}

/// From 1 to about 2^`bits`, with a fraction at the lower end.
template <class Real> static Real spread(int i, int bits) [[cpu, hc]] {
  return std::ldexp(1 + static_cast<Real>(i * 7919 % 1021) / 1024, i % bits);
}

BOOST_DATA_TEST_CASE(reals_become_long_integers, kernel_accelerators(), target) {
  check_against_host(target, [](int i) [[cpu, hc]] {
    return digest(static_cast<__int128>(spread<double>(i, 127) * (i % 3 - 1))) +
           digest(static_cast<unsigned __int128>(spread<float>(i, 128))) +
           digest(static_cast<_BitInt(96)>(-spread<double>(i, 95)));
  });
}

BOOST_DATA_TEST_CASE(long_integers_are_rounded_once, kernel_accelerators(), target) {
  check_against_host(target, [](int i) [[cpu, hc]] {
    // Halfway between two floats or two doubles, or just beside that.
    const std::uint64_t tie = i % 2 == 0 ? (1ULL << 24) + 1 : (1ULL << 53) + 1;
    const __int128 value = (static_cast<__int128>(tie + (i & 2)) << i % 73) + i % 3 - 1;
    return static_cast<int>(
        __builtin_bit_cast(std::uint32_t, static_cast<float>(-value)) ^
        __builtin_bit_cast(std::uint64_t,
                           static_cast<double>(static_cast<unsigned __int128>(value) * 2)));
  });
}

BOOST_DATA_TEST_CASE(halves_have_math_functions, kernel_accelerators(), target) {
  CHECK_ELEMENTS(run_threads(target, threads,
                             [](int i) [[hc]] {
                               const auto x = static_cast<_Float16>(i);
                               const auto power = __builtin_exp2f16(static_cast<_Float16>(i % 8));
                               const auto rest = static_cast<_Float16>(
                                   __builtin_fmodf(x, static_cast<_Float16>(i % 5 + 1)));
                               return static_cast<int>(__builtin_canonicalizef(power)) +
                                      static_cast<int>(rest);
                             }),
                 tabulate(threads, [](int i) { return (1 << i % 8) + i % (i % 5 + 1); }));
}

BOOST_DATA_TEST_CASE(atomics_may_be_narrow, kernel_accelerators(), target) {
  std::vector<std::uint8_t> bytes(4);
  std::vector<std::int16_t> shorts(2);
  const array_view<std::uint8_t> narrow(bytes);
  const array_view<std::int16_t> wider(shorts);
  parallel_for_each(target.get_default_view(), extent<1>(1200), [=](index<1> i) [[hc]] {
    __atomic_fetch_add(&narrow[i[0] % 3], 1, __ATOMIC_SEQ_CST);
    __atomic_fetch_sub(&wider[1], 3, __ATOMIC_RELAXED);
  });
  narrow.synchronize();
  wider.synchronize();
  CHECK_ELEMENTS(ints(bytes.begin(), bytes.end()), {400 % 256, 400 % 256, 400 % 256, 0});
  CHECK_ELEMENTS(ints(shorts.begin(), shorts.end()), {0, -3600});
}

BOOST_AUTO_TEST_SUITE_END()
