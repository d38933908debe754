/// \file
/// The overloads and the special results of fast_math and precise_math.
#include "support/amp_test.h"

#include <amp_math.h>

#include <cmath>
#include <limits>

BOOST_AUTO_TEST_SUITE(amp_math)

using namespace amp_test;
using namespace concurrency;

namespace {

constexpr int sample_count = 33;

/// From -4 to 4 in steps of 1/4.
template <class Real> Real sample(int number) restrict(cpu, amp) {
  return static_cast<Real>(number - 16) / 4;
}

} // namespace

BOOST_DATA_TEST_CASE(integers_and_mixtures_are_promoted, kernel_accelerators(), target) {
  static_assert(std::is_same<decltype(precise_math::sqrt(2)), double>::value, "");
  static_assert(std::is_same<decltype(precise_math::pow(2.0F, 2)), float>::value, "");
  static_assert(std::is_same<decltype(precise_math::pow(2.0F, 2.0)), double>::value, "");
  static_assert(std::is_same<decltype(precise_math::ilogb(2)), int>::value, "");
  const array_view<double> out(3);
  parallel_for_each(target.default_view, extent<1>(1), [=](index<1> i) restrict(amp) {
    using namespace precise_math;
    out[0] = rsqrt(i[0] + 4);
    out[1] = precise_math::fmax(i[0] + 0.0F, 0.1);
    out[2] = precise_math::fma(i[0] + 2, 3, 4U);
  });
  BOOST_TEST(out[0] == 0.5);
  BOOST_TEST(out[1] == 0.1);
  BOOST_TEST(out[2] == 10);
}

BOOST_AUTO_TEST_CASE(the_rest_of_fast_math_is_precise_math_in_both_spellings) {
#define CHECK_SAME(name, ...)                                                                      \
  BOOST_CHECK(fast_math::name(__VA_ARGS__) == precise_math::name##f(__VA_ARGS__) &&                \
              fast_math::name##f(__VA_ARGS__) == precise_math::name(__VA_ARGS__))
  CHECK_SAME(acos, -0.75F);
  CHECK_SAME(asin, -0.75F);
  CHECK_SAME(atan, -0.75F);
  CHECK_SAME(ceil, -0.75F);
  CHECK_SAME(cosh, -0.75F);
  CHECK_SAME(fabs, -0.75F);
  CHECK_SAME(floor, -0.75F);
  CHECK_SAME(round, -0.75F);
  CHECK_SAME(signbit, -0.75F);
  CHECK_SAME(sinh, -0.75F);
  CHECK_SAME(tanh, -0.75F);
  CHECK_SAME(trunc, -0.75F);
  CHECK_SAME(atan2, 7.5F, 2.0F);
  CHECK_SAME(fmax, 7.5F, 2.0F);
  CHECK_SAME(fmin, 7.5F, 2.0F);
  CHECK_SAME(fmod, 7.5F, 2.0F);
  CHECK_SAME(ldexp, 7.5F, 2);
#undef CHECK_SAME
}

BOOST_DATA_TEST_CASE(second_results_match_the_c_library, kernel_accelerators(), target) {
  struct results {
    float mantissa, fraction, whole, sine, cosine, remainder;
    int exponent, quotient, gamma_sign;
  };
  const array_view<results> out(sample_count);
  parallel_for_each(target.get_default_view(), out.extent, [=](index<1> i) restrict(amp) {
    const float x = sample<float>(i[0]);
    results& r = out[i];
    r.mantissa = precise_math::frexpf(x, &r.exponent);
    r.fraction = precise_math::modff(x, &r.whole);
    r.remainder = precise_math::remquof(3 * x, -0.5F, &r.quotient);
    precise_math::sincosf(x, &r.sine, &r.cosine);
    precise_math::lgammaf(x + 0.125F, &r.gamma_sign);
  });

  for (int i = 0; i < sample_count; ++i) {
    const float x = sample<float>(i);
    const results& r = out[i];
    BOOST_TEST_CONTEXT("x = " << x) {
      int integer = 0;
      float whole = 0;
      BOOST_TEST(r.mantissa == std::frexp(x, &integer));
      BOOST_TEST(r.exponent == integer);
      BOOST_TEST(r.fraction == std::modf(x, &whole));
      BOOST_TEST(r.whole == whole);
      BOOST_TEST(r.remainder == std::remquo(3 * x, -0.5F, &integer));
      BOOST_TEST(r.quotient == integer % 8);
      BOOST_TEST(std::hypot(r.sine - std::sin(x), r.cosine - std::cos(x)) < 1e-6);
      BOOST_TEST(r.gamma_sign == (std::tgamma(x + 0.125) < 0 ? -1 : 1));
    }
  }
}

BOOST_DATA_TEST_CASE(kernels_classify_special_values, kernel_accelerators(), target) {
  using limits = std::numeric_limits<double>;
  const std::vector<double> values = {1, -0.0, limits::denorm_min(), -limits::infinity(),
                                      precise_math::nan(0)};
  const array_view<const double> in(values);
  const array_view<int, 2> out(5, 5);
  parallel_for_each(target.get_default_view(), in.extent, [=](index<1> i) restrict(amp) {
    out[0][i] = precise_math::fpclassify(in[i]);
    out[1][i] = precise_math::isfinite(in[i]);
    out[2][i] = precise_math::isinf(in[i]);
    out[3][i] = precise_math::isnan(in[i]);
    out[4][i] = precise_math::isnormal(in[i]);
  });
  CHECK_ELEMENTS(elements_of(out[0]), {FP_NORMAL, FP_ZERO, FP_SUBNORMAL, FP_INFINITE, FP_NAN});
  CHECK_ELEMENTS(elements_of(out[1]), {1, 1, 1, 0, 0});
  CHECK_ELEMENTS(elements_of(out[2]), {0, 0, 0, 1, 0});
  CHECK_ELEMENTS(elements_of(out[3]), {0, 0, 0, 0, 1});
  CHECK_ELEMENTS(elements_of(out[4]), {1, 0, 0, 0, 0});
}

BOOST_AUTO_TEST_CASE(formulas_are_exact_at_their_edges) {
  const double infinity = std::numeric_limits<double>::infinity();
  BOOST_TEST(precise_math::sinpi(1e15) == 0);
  BOOST_TEST(std::signbit(precise_math::sinpi(-3.0)));
  BOOST_TEST(precise_math::sinpi(1e6F + 0.5F) == 1);
  BOOST_TEST(precise_math::cospi(2.5) == 0);
  BOOST_TEST(precise_math::cospi(1e300) == 1);
  BOOST_TEST(std::isnan(precise_math::sinpi(infinity)));
  BOOST_TEST(precise_math::scalb(1e-300, 1500.0) == std::ldexp(1e-300, 1500));
  BOOST_TEST(precise_math::scalb(0.0, 1e30) == 0);
  double whole = 0;
  BOOST_TEST(precise_math::modf(infinity, &whole) == 0);
  BOOST_TEST(whole == infinity);
}

namespace with_directives {

using namespace std;
using namespace fast_math;

static float length(float x, float y) restrict(cpu, amp) {
  return sqrt(pow(x, 2.0F) + fabsf(y * y));
}

} // namespace with_directives

BOOST_DATA_TEST_CASE(bare_names_are_unambiguous_beside_std, kernel_accelerators(), target) {
  const array_view<float> out(1);
  parallel_for_each(target.get_default_view(), out.extent, [=](index<1> i) restrict(amp) {
    out[i] = with_directives::length(3.0F + i[0], 4);
  });
  BOOST_TEST(out[0] == 5, boost::test_tools::tolerance(1e-4F));
  BOOST_TEST(with_directives::length(3, 4) == 5);
}

BOOST_DATA_TEST_CASE(fast_rsqrt_keeps_its_limits, kernel_accelerators(), target) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const array_view<float> values(64);
  for (int i = 0; i < 64; i += 4) {
    values[i] = 0;
    values[i + 1] = infinity;
    values[i + 2] = -1;
    values[i + 3] = 3e38F;
  }
  values[63] = 1e-40F; // Subnormal, so it may count as 0.
  parallel_for_each(target.default_view, values.extent,
                    [=](index<1> i) restrict(amp) { values[i] = fast_math::rsqrt(values[i]); });
  BOOST_TEST(values[0] == infinity);
  BOOST_TEST(values[1] == 0);
  BOOST_TEST(std::isnan(values[2]));
  BOOST_CHECK_CLOSE_FRACTION(values[3], 1 / std::sqrt(3e38F), 1e-6);
  BOOST_TEST(values[63] > 1e19F);
}

BOOST_DATA_TEST_CASE(an_exponential_does_not_depend_on_its_neighbours, kernel_accelerators(),
                     target) {
  constexpr int count = 4096;
  const auto exponentials_beside = [&](float neighbour) {
    std::vector<float> results(std::size_t{2} * count);
    for (int i = 0; i < count; ++i)
      results[i] = i % 4 == 3 ? neighbour : static_cast<float>(2 * i - count) * 90 / count;
    const array_view<float> values(2 * count, results);
    parallel_for_each(target.default_view, extent<1>(count), [=](index<1> i) restrict(amp) {
      values[i + count] = precise_math::exp2(values[i] * 1.44F);
      values[i] = precise_math::exp(values[i]);
    });
    values.synchronize();
    for (int i = 3; i < 2 * count; i += 4)
      results[i] = 0;
    return results;
  };
  const std::vector<float> expected = exponentials_beside(1);
  BOOST_CHECK_CLOSE_FRACTION(expected[count / 4], std::exp(-45.0F), 1e-6);
  for (const float extreme : {-1000.0F, 1000.0F, std::numeric_limits<float>::quiet_NaN()})
    BOOST_TEST(exponentials_beside(extreme) == expected);
}

BOOST_AUTO_TEST_SUITE_END()
