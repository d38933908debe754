/// \file
/// norm, unorm, short vectors and the Direct3D intrinsics, on the host and in kernels.
#include "graphics/results.h"

#include <amp_short_vectors.h>

#include <algorithm>
#include <climits>
#include <cmath>

BOOST_AUTO_TEST_SUITE(amp_short_vectors)

using namespace amp_test;
using namespace concurrency;
using namespace concurrency::graphics;
using namespace graphics_test;
namespace d3d = concurrency::direct3d;

static_assert(sizeof(int_3) == 12 && alignof(int_3) == 4 && sizeof(double_3) == 24);
static_assert(sizeof(norm) == 4 && sizeof(unorm_2) == 8 && alignof(float_4) == 4);
static_assert(std::is_trivially_copyable_v<norm_4> && std::is_standard_layout_v<float_4>);
static_assert(std::is_same_v<graphics::direct3d::unorm3, short_vector<unorm, 3>::type>);
static_assert(std::is_same_v<short_vector<uint, 1>::type, unsigned>);
static_assert(std::is_same_v<short_vector_traits<norm_2>::value_type, norm>);
static_assert(short_vector_traits<double_4>::size == 4 && short_vector_traits<int>::size == 1);
static_assert(std::is_convertible_v<unorm, norm> && !std::is_convertible_v<norm, unorm>);
static_assert(!std::is_convertible_v<float, norm> && !std::is_convertible_v<float, norm_2>);
static_assert(!std::is_convertible_v<int_2, float_2> && !std::is_constructible_v<int_2, int_3>);

/// Runs `compute(results, 1)` on the host and in a kernel. The 1 is unknown to the compiler.
template <class Compute>
void check_everywhere(const accelerator& target, Compute compute, const numbers& expected) {
  check_results([&](const array_view<double>& list) { compute(results(list), 1); }, expected);
  check_results(
      [&](const array_view<double>& list) {
        parallel_for_each(target.default_view, extent<1>(1),
                          [=](index<1> i) restrict(amp) { compute(results(list), i[0] + 1); });
      },
      expected);
}

BOOST_DATA_TEST_CASE(normalized_numbers_clamp_after_each_step, kernel_accelerators(), target) {
  const auto compute = [](results out, int one) restrict(cpu, amp) {
    const float zero = static_cast<float>(one - 1);
    out << norm() << norm(one * 3) << norm(-2.5 * one) << unorm(-one) << unorm(7U);
    out << norm(zero / zero) << unorm(norm(-0.5F)) << norm(unorm(0.25F));
    const norm low(-0.75F * one);
    const unorm high(0.75F * one);
    out << low + low << high + high << low - high << unorm(0.5F) - high << low * low;
    out << low / norm(0.25F) << -low << low + 2.0F << (low < high) << (high == -low);
    unorm step = high;
    out << step--;
    out << step;
    out << ++step;
    out << (step *= high);
    out << NORM_MIN << NORM_ZERO << NORM_MAX << UNORM_MIN << UNORM_ZERO << UNORM_MAX;
    out << norm_3(2.0F, -3.0F, 0.5F) + norm_3(low) << unorm_2(norm_2(low, high)) << unorm_2(2.0F);
  };
  check_everywhere(target, compute,
                   {0,      1,  -1,   0,    1,    0,  0,     0.25, -1,   1,    -1, 0,
                    0.5625, -1, 0.75, 1.25, 1,    1,  0.75,  0,    1,    0.75, -1, 0,
                    1,      0,  0,    1,    0.25, -1, -0.25, 0,    0.75, 1,    1});
}

BOOST_DATA_TEST_CASE(operators_work_on_each_component, kernel_accelerators(), target) {
  const auto compute = [](results out, int one) restrict(cpu, amp) {
    const int_2 a(13 * one, -6);
    const int_2 b(5, 2 * one);
    out << int_2() << int_2(one) << a + b << a - b << a * b << a / b << a % b;
    out << (a ^ b) << (a | b) << (a & b) << (b << b) << (a >> 1) << -a << ~a << 100 - a;
    out << (a == int_2(13, -6)) << (a == int_2(13, 0)) << (a != int_2(0, -6)) << (uint_2(a) >> 31U);
    int_2 c = a;
    out << c++;
    out << --c;
    ((((c += b) *= 3) -= 1) /= 2) %= 7;
    ((((c <<= 2) |= 1) ^= 3) &= 0xFF) >>= 1;
    out << c << float_3(a.x, a.y, 1) * 0.5F << int_4(double_4(1.9, -1.9, 0.5, one));
  };
  check_everywhere(target, compute,
                   {0,  0,  1, 1,  18,  -4, 8,  -8, 65,  -12, 2,   -3,  3,  0,   8, -8,
                    13, -6, 5, 2,  160, 8,  6,  -3, -13, 6,   -14, 5,   87, 106, 1, 0,
                    1,  0,  1, 13, -6,  13, -6, 11, 117, 6.5, -3,  0.5, 1,  -1,  0, 1});
}

BOOST_DATA_TEST_CASE(swizzles_read_and_write, kernel_accelerators(), target) {
  const auto compute = [](results out, int one) restrict(cpu, amp) {
    int_4 v(one, 2, 3, 4);
    out << v.r << v.a << v.get_z() << v.wx << v.bgr << v.get_ywxz() << v.wzy.zx;
    v.zx = int_2(30, 10);
    v.ag += int_2(40, 20);
    out << v;
    v.wzyx = v;
    out << v;
    v.set_xyz(int_3(5, 6, 7));
    ++v.g;
    v.ref_a() = 9;
    v.ref_x() *= 2;
    out << v;
  };
  check_everywhere(target, compute, {1, 4,  3,  4,  1,  3,  2,  1,  2,  4,  1, 3, 2,
                                     4, 10, 22, 30, 44, 44, 30, 22, 10, 10, 7, 7, 9});
}

BOOST_DATA_TEST_CASE(vectors_lie_in_views_and_tile_memory, kernel_accelerators(), target) {
  constexpr int size = 96;
  ints data = counting(3 * size);
  const array_view<int_3> points = array_view<int>(data).reinterpret_as<int_3>();
  const array_view<int_2> totals(1);
  totals[0] = 0;
  const int_3 shift(1000, 2000, 3000);
  parallel_for_each(target.default_view, points.extent.tile<size>(),
                    [=](tiled_index<size> t) restrict(amp) {
                      tile_static int_3 shared[size];
                      shared[t.local[0]] = points[t];
                      atomic_fetch_add(&totals[0].ref_y(), points[t].x);
                      t.barrier.wait();
                      points[t] = shared[size - 1 - t.local[0]].zyx + shift;
                    });
  points.synchronize();
  ints expected;
  for (int i = 0; i < 3 * size; ++i)
    expected.push_back(3 * size - 1 - i + 1000 * (1 + i % 3));
  CHECK_ELEMENTS(data, expected);
  BOOST_TEST(totals[0].y == 3 * size * (size - 1) / 2);
}

BOOST_DATA_TEST_CASE(intrinsics_follow_the_specification, kernel_accelerators(), target) {
  const auto compute = [](results out, int one) restrict(cpu, amp) {
    const unsigned bit = one;
    const float unit = static_cast<float>(one);
    out << d3d::abs(-7 * one) << d3d::abs(INT_MIN * one) << d3d::sign(-9 * one) << d3d::sign(0);
    out << d3d::imax(-one, 1) << d3d::imin(-one, 1) << d3d::umax(-bit, 1) << d3d::umin(-bit, 1);
    out << d3d::clamp(9 * one, 2, 5) << d3d::clamp(unit, 1.5F, 2.0F) << d3d::saturate(-unit);
    out << d3d::countbits(0xF0F1 * bit) << d3d::reversebits(6 * bit);
    out << d3d::firstbithigh(0x50 * one) << d3d::firstbithigh(-one) << d3d::firstbithigh(one - 1);
    out << d3d::firstbitlow(0x50 * one) << d3d::firstbitlow(one - 1);
    out << d3d::mad(-3 * one, 4, 5) << d3d::mad(bit, 4U, 5U) << d3d::mad(unit, 0.5F, 2.0F);
    out << d3d::mad(0.25 * one, 2.0, 1.0) << d3d::radians(180 * unit) << d3d::rcp(4 * unit);
    out << d3d::step(unit, 1) << d3d::step(unit, 0.5F) << d3d::smoothstep(0, 4, unit);
    out << d3d::smoothstep(2, 4, unit) << d3d::smoothstep(-2, 0, unit);
    out << d3d::msad4(0x0A000502 * bit, uint_2(0x04030201, 0x08070605), uint_4(0, 10, 20, 30));
  };
  check_everywhere(target, compute,
                   {7,
                    INT_MIN,
                    -1,
                    0,
                    1,
                    -1,
                    UINT_MAX,
                    1,
                    5,
                    1.5,
                    0,
                    9,
                    0x60000000,
                    6,
                    31,
                    -1,
                    4,
                    -1,
                    -7,
                    9,
                    2.5,
                    1.5,
                    static_cast<float>(M_PI),
                    0.25,
                    1,
                    0,
                    0.15625,
                    0,
                    1,
                    10,
                    17,
                    26,
                    35});
}

BOOST_DATA_TEST_CASE(noise_is_smooth_bounded_and_zero_at_integers, kernel_accelerators(), target) {
  constexpr int steps = 32;
  const array_view<float> values(200 * steps);
  parallel_for_each(target.default_view, values.extent, [=](index<1> i) restrict(amp) {
    values[i] = d3d::noise(static_cast<float>(i[0]) / steps - 100);
  });
  float highest = 0;
  float steepest = 0;
  for (int i = 1; i < values.extent[0]; ++i) {
    highest = std::max(highest, std::fabs(values[i]));
    steepest = std::max(steepest, std::fabs(values[i] - values[i - 1]) * steps);
    if (i % steps == 0)
      BOOST_TEST(values[i] == 0);
  }
  BOOST_TEST((highest > 0.7F && highest <= 1));
  BOOST_TEST(steepest < 4);
  BOOST_TEST(std::fabs(values[7] - d3d::noise(7.0F / steps - 100)) < 1e-5F);
}

BOOST_AUTO_TEST_SUITE_END()
