/// \file
/// What hc adds to short vectors: more scalar types, more lengths and Clang's own vectors.
#include "support/hc_test.h"

#include <hc_short_vector.hpp>

BOOST_AUTO_TEST_SUITE(hc_short_vectors)

using namespace hc_test;
using namespace hc;
using namespace hc::short_vector;

static_assert(sizeof(float3) == 16 && alignof(float4) == 16 && sizeof(double_3) == 32);
static_assert(sizeof(char3) == 4 && sizeof(half2) == 4 && sizeof(ulong16) == 128);
static_assert(std::is_class_v<int1> &&
              std::is_same_v<int_1, hc::short_vector::short_vector<int, 1>::type>);
static_assert(std::is_same_v<short_vector_traits<uchar8>::value_type, unsigned char>);
static_assert(short_vector_traits<half>::size == 1 && short_vector_traits<half16>::size == 16);

template <class Vector> int* append(int* place, const Vector& vector) {
  for (int i = 0; i < Vector::size; ++i)
    *place++ = static_cast<int>(vector.ar[i]); // NOLINT(bugprone-signed-char-misuse)
  return place;
}

static void compute(int* out, int one) {
  out = append(out, uchar4(250, 3, 16, one) * uchar4(2, 100, 16, 7) + 1);
  out = append(out, -char2(one, -128) >> 1);
  out = append(out, (longlong1(one) << 40) / (1LL << 37));
  out = append(out, half3(2048, 1.5F, one) + half3(float3(1, 1.5F, 2)));

  short16 wide(one);
  wide.set_sF(15);
  wide.s8 += wide.get_s0();
  wide.set_wx(short2(3, 4));
  out = append(out, int16(wide));

  float4 native(0, 1, 2, 3);
  native.set_vector(native.get_vector().wzyx * static_cast<float>(one));
  out = append(out, native);
  out = append(out, float2(native.data.s13));

  norm2 slope(0.5F, -3.0F);
  slope.x = 2.0F * one;
  out = append(out, float2(slope * norm(0.25F)) * 100);
}

BOOST_DATA_TEST_CASE(every_scalar_type_keeps_its_own_arithmetic, kernel_accelerators(), target) {
  const ints expected{245, 45, 1, 8, -1, -64, 8, 2048, 3,  3, 4, 1, 1, 3, 1, 1,  1,
                      1,   2,  1, 1, 1,  1,   1, 1,    15, 3, 2, 1, 0, 2, 0, 25, -25};
  ints on_host(expected.size());
  compute(on_host.data(), 1);
  CHECK_ELEMENTS(on_host, expected);
  const array_view<int> view(static_cast<int>(expected.size()));
  parallel_for_each(target.get_default_view(), extent<1>(1),
                    [=](index<1> i) __HC__ { compute(&view[0], i[0] + 1); });
  CHECK_ELEMENTS(elements_of(view), expected);
}

BOOST_DATA_TEST_CASE(views_of_vectors_lie_over_scalars, kernel_accelerators(), target) {
  constexpr int size = 37;
  ints data = counting(8 * size);
  const array_view<int8> view(size, reinterpret_cast<int8*>(data.data()));
  const int8 step(5);
  parallel_for_each(target.get_default_view(), view.get_extent(),
                    [=](index<1> i) __HC__ { view[i] += step; });
  view.synchronize();
  CHECK_ELEMENTS(data, counting(8 * size, 5));
}

BOOST_AUTO_TEST_SUITE_END()
