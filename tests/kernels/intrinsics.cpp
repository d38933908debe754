/// \file
/// hc's functions for bits, packed data, work items, the group segment, clocks and half.
#include "kernels/per_thread.h"

#include <array>
#include <cmath>
#include <complex>
#include <cstring>
#include <numeric>

BOOST_AUTO_TEST_SUITE(intrinsics)

using namespace hc_test;
using namespace hc;

/// Sets `failed_line` unless the condition holds. The conditions depend on `one`, which is 1.
#define EXPECT(condition) failed_line = (condition) ? failed_line : __LINE__

int check_bits(unsigned one) {
  int failed_line = 0;
  const std::uint64_t wide = 0x8123456789abcdefU * one;
  const int minus_one = -static_cast<int>(one);
  EXPECT(__popcount_u32_b32(0xf0f1 * one) == 9 && __popcount_u32_b64(wide) == 33);
  EXPECT(__firstbit_u32_u32(one) == 31 && __firstbit_u32_u64(one - 1) == ~0U);
  EXPECT(__firstbit_u32_s32(5 * minus_one) == 29 && __firstbit_u32_s64(minus_one) == ~0U);
  EXPECT(__lastbit_u32_u64(wide << 40) == 40 && __lastbit_u32_s32(minus_one + 1) == ~0U);
  EXPECT(__bitextract_u64(wide, 36, 8) == 0x56 && __bitextract_u32(one, 0, 32) == 0);
  EXPECT(__bitextract_s32(0xe0 * static_cast<int>(one), 4, 4) == -2);
  EXPECT(__bitinsert_u64(wide, 0xf00, 56, 8) == 0x0023456789abcdefU);
  EXPECT(__bitmask_b32(4, 8 * one) == 0xff0 && __bitmask_b64(0, 40 * one) == 0xffffffffff);
  EXPECT(__bitrev_b32(one) == 0x80000000 && __bitselect_b32(0xf0 * one, 0x12, 0x34) == 0x14);
  EXPECT(__bytealign_b32(0x44332211, 0x88776655, 5 * one) == 0x55443322);
  EXPECT(__mul24(0x1000003 * one, 5U) == 15 && __mad24(0xffffff * -minus_one, 7, 2) == -5);
  EXPECT(__pack_u8x4_u32(0x44332211, 0x1ff, 2 * one) == 0x44ff2211);
  EXPECT(__unpack_s32_s16x4(static_cast<std::int64_t>(wide), 3) == -0x7edd);
  EXPECT(__unpacklo_u8x4(0x44332211 * one, 0x88776655) == 0x66225511);
  EXPECT(__unpackhi_u16x4(wide, 0) == 0x0000812300004567);
  EXPECT(__unpack_f32_f32x2(__pack_f32x2_f32(0, 1.5F, one), 1) == 1.5F);
  EXPECT(__packcvt_u8x4_f32(-3, 2.5F * static_cast<float>(one), 3.5F, 999) == 0xff040200);
  EXPECT(__lerp_u8x4(0xff000101 * one, 0xff010202, 0x00000100) == 0xff000201);
  EXPECT(__sad_u32_u8x4(0x0a000105 * one, 0x00ff0203, 1) == 269);
  EXPECT(__sadhi_u16x2_u8x4(3 * one, 1, 0x10007) == 0x30007);
  return failed_line;
}

half halved(half x) { return x / 2; }

int check_standard_library(int one) {
  int failed_line = 0;
  std::array<int, 5> values{};
  std::iota(values.begin(), values.end(), one);
  std::reverse(values.begin(), values.end());
  std::transform(values.begin(), values.end(), values.begin(), [](int x) { return x * x; });
  EXPECT(std::accumulate(values.begin(), values.end(), 0) == 55);
  EXPECT(*std::max_element(values.begin(), values.end()) == 25);
  EXPECT(*std::lower_bound(values.rbegin(), values.rend(), 5) == 9);
  std::make_heap(values.begin(), values.end());
  std::sort_heap(values.begin(), values.end());
  std::copy(values.begin() + one, values.end(), values.begin());
  EXPECT(values[0] == 4 && values[4] == 25);
  EXPECT(std::abs(std::hypot(3.0 * one, 4.0) - std::exp(std::log(5.0F * static_cast<float>(one)))) <
         1e-4);
  const std::array<int, 5> copy = values;
  EXPECT(copy == values && values.at(one) == 9);
  const char word[] = {'a', static_cast<char>('a' + one), '\0'};
  EXPECT(std::strlen(word) == 2 && std::strcmp(word, "ac") < 0);
  EXPECT(std::memchr(word, 'b', 2) == word + 1);
  const std::complex<float> z(3, static_cast<float>(4 * one));
  EXPECT(std::abs(std::abs(z * z / std::conj(z)) - 5) < 1e-4 && std::arg(z) > 0.92F);
  EXPECT(halved(static_cast<float>(2049 * one)) == 1024);
  return failed_line;
}

#undef EXPECT

BOOST_DATA_TEST_CASE(functions_of_values, kernel_accelerators(), target) {
  const auto failed_line = [](int i) {
    const int one = i < threads ? 1 : 0;
    return std::max(check_bits(one), check_standard_library(one));
  };
  BOOST_TEST(failed_line(0) == 0);
  CHECK_ELEMENTS(run_threads(target, threads, failed_line), ints(threads));
}

static int doubled(int x) { return 2 * x; }
static int negated(int x) { return -x; }

BOOST_DATA_TEST_CASE(calls_through_pointers, kernel_accelerators(), target) {
  check_against_host(target, [](int i) {
    static constexpr int (*table[])(int) = {doubled, negated, [](int x) { return x + 5; }};
    int values[] = {i, 1};
    std::transform(values, values + 2, values, doubled);
    return table[i % 3](values[0] + values[1]);
  });
}

void note_work_item(const array_view<int, 2>& out) {
  for (unsigned axis = 0; axis < 4; ++axis) {
    const unsigned values[] = {hc_get_grid_size(axis),  amp_get_global_id(axis),
                               hc_get_num_groups(axis), hc_get_group_id(axis),
                               hc_get_group_size(axis), amp_get_local_id(axis)};
    std::copy(std::begin(values), std::end(values), &out(static_cast<int>(axis), 0));
  }
}

BOOST_DATA_TEST_CASE(work_items_count_from_the_last_index, kernel_accelerators(), target) {
  const array_view<int, 2> out(4, 6);
  const extent<2> domain(9, 20);
  parallel_for_each(target.get_default_view(), domain.tile(2, 8), [=](tiled_index<2> t) [[hc]] {
    if (t.global == index<2>(7, 19))
      note_work_item(out);
  });
  CHECK_ELEMENTS(elements_of(out),
                 {20, 19, 3, 2, 4, 3, 9, 7, 5, 3, 2, 1, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0});
  parallel_for_each(target.get_default_view(), domain, [=](index<2> i) [[hc]] {
    if (i == index<2>(7, 19))
      note_work_item(out);
  });
  CHECK_ELEMENTS(elements_of(out),
                 {20, 19, 20, 19, 1, 0, 9, 7, 9, 7, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0});
}

BOOST_DATA_TEST_CASE(dynamic_memory_follows_the_static, kernel_accelerators(), target) {
  // Together, all that a tile may have.
  constexpr int doubles = 8190;
  const array_view<int> out(5);
  const auto domain = extent<1>(3).tile_with_dynamic(3, doubles * sizeof(double));
  parallel_for_each(target.get_default_view(), domain, [=](tiled_index<1> t) [[hc]] {
    tile_static int fixed[3];
    auto* const dynamic = static_cast<double*>(get_dynamic_group_segment_base_pointer());
    const int i = t.local[0];
    fixed[i] = i + 1;
    dynamic[i * (doubles - 1) / 2] = 10 * (i + 1);
    hc_barrier(CLK_LOCAL_MEM_FENCE);
    if (i != 1)
      return;
    const auto* const start = static_cast<const int*>(get_group_segment_base_pointer());
    out[0] = start[2] + static_cast<int>(dynamic[0] + dynamic[doubles - 1]);
    out[1] = static_cast<int>(fixed - start);
    out[2] = static_cast<int>(reinterpret_cast<int*>(dynamic) - start);
    out[3] = static_cast<int>(get_static_group_segment_size());
    out[4] = static_cast<int>(get_group_segment_size());
  });
  CHECK_ELEMENTS(elements_of(out), {43, 0, 4, 16, 65536});
}

BOOST_DATA_TEST_CASE(clocks_advance, kernel_accelerators(), target) {
  const array_view<std::uint64_t> readings(2);
  for (int launch = 0; launch < 2; ++launch) {
    parallel_for_each(target.get_default_view(), extent<1>(1), [=](index<1>) [[hc]] {
      const std::uint64_t start = __cycle_u64();
      while (__cycle_u64() - start < 100000) {
      }
      readings[launch] = __clock_u64();
    });
  }
  BOOST_TEST(readings[0] < readings[1]);
}

BOOST_AUTO_TEST_SUITE_END()
