/// \file
/// fast_math and precise_math, in kernels and on the host, against the C library.
#include "support/amp_test.h"

#include <amp_math.h>

#include <cmath>
#include <limits>

using namespace amp_test;
using namespace concurrency;

BOOST_AUTO_TEST_SUITE(amp_math)

// Each entry is a call, written in terms of x, and the value that it should have. A kernel gives
// x its own type; the expected value is computed in double.
#define COMMON_CALLS(CALL)                                                                         \
  CALL(acos(x / 8), std::acos(x / 8))                                                              \
  CALL(asin(x / 8), std::asin(x / 8))                                                              \
  CALL(atan(x), std::atan(x))                                                                      \
  CALL(atan2(x, x - 1), std::atan2(x, x - 1))                                                      \
  CALL(ceil(x), std::ceil(x))                                                                      \
  CALL(cos(x), std::cos(x))                                                                        \
  CALL(cosh(x), std::cosh(x))                                                                      \
  CALL(exp(x), std::exp(x))                                                                        \
  CALL(exp2(x), std::exp2(x))                                                                      \
  CALL(fabs(x), std::fabs(x))                                                                      \
  CALL(floor(x), std::floor(x))                                                                    \
  CALL(fmax(x, 1 - x), std::fmax(x, 1 - x))                                                        \
  CALL(fmin(x, 1 - x), std::fmin(x, 1 - x))                                                        \
  CALL(fmod(x + 40, x + 5), std::fmod(x + 40, x + 5))                                              \
  CALL(ldexp(x, 3), x * 8)                                                                         \
  CALL(log(x + 5), std::log(x + 5))                                                                \
  CALL(log10(x + 5), std::log10(x + 5))                                                            \
  CALL(log2(x + 5), std::log2(x + 5))                                                              \
  CALL(pow(x + 5, x), std::pow(x + 5, x))                                                          \
  CALL(round(x), std::round(x))                                                                    \
  CALL(rsqrt(x + 5), 1 / std::sqrt(x + 5))                                                         \
  CALL(signbit(x), std::signbit(x))                                                                \
  CALL(sin(x), std::sin(x))                                                                        \
  CALL(sinh(x), std::sinh(x))                                                                      \
  CALL(sqrt(x + 5), std::sqrt(x + 5))                                                              \
  CALL(tan(x / 4), std::tan(x / 4))                                                                \
  CALL(tanh(x), std::tanh(x))                                                                      \
  CALL(trunc(x), std::trunc(x))

#define PRECISE_CALLS(CALL)                                                                        \
  COMMON_CALLS(CALL)                                                                               \
  CALL(acosh(x + 6), std::acosh(x + 6))                                                            \
  CALL(asinh(x), std::asinh(x))                                                                    \
  CALL(atanh(x / 8), std::atanh(x / 8))                                                            \
  CALL(cbrt(x), std::cbrt(x))                                                                      \
  CALL(copysign(x + 5, x), std::copysign(x + 5, x))                                                \
  CALL(cospi(x), std::cos(M_PI* x))                                                                \
  CALL(erf(x), std::erf(x))                                                                        \
  CALL(erfc(x), std::erfc(x))                                                                      \
  CALL(exp10(x), std::pow(10, x))                                                                  \
  CALL(expm1(x), std::expm1(x))                                                                    \
  CALL(fdim(x, 1 - x), std::fdim(x, 1 - x))                                                        \
  CALL(fma(x, x, x), std::fma(x, x, x))                                                            \
  CALL(hypot(x, x - 1), std::hypot(x, x - 1))                                                      \
  CALL(ilogb(x + 5), std::ilogb(x + 5))                                                            \
  CALL(lgamma(x + 5), std::lgamma(x + 5))                                                          \
  CALL(log1p(x + 4), std::log1p(x + 4))                                                            \
  CALL(logb(x + 5), std::logb(x + 5))                                                              \
  CALL(nearbyint(x), std::nearbyint(x))                                                            \
  CALL(nextafter(x, x + 1) > x, true)                                                              \
  CALL(phi(x), (1 + std::erf(x / std::sqrt(2))) / 2)                                               \
  CALL(rcbrt(x + 5), 1 / std::cbrt(x + 5))                                                         \
  CALL(remainder(x + 40, x + 5), std::remainder(x + 40, x + 5))                                    \
  CALL(scalb(x, x - x + 3), x * 8)                                                                 \
  CALL(scalbn(x, -2), x / 4)                                                                       \
  CALL(sinpi(x), std::sin(M_PI* x))                                                                \
  CALL(tanpi(x / 16), std::tan(M_PI* x / 16))                                                      \
  CALL(tgamma(x + 5), std::tgamma(x + 5))

#define EXPECTATION(call, value) {#call, static_cast<double>(value)},
#define STORE_FAST(call, value) results[column++] = fast_math::call;
#define STORE_PRECISE(call, value) results[column++] = precise_math::call;

namespace {

struct expectation {
  const char* call;
  double value;
};

struct fast_calls {
  static std::vector<expectation> expected(double x) { return {COMMON_CALLS(EXPECTATION)}; }

  static void evaluate(float x, const array_view<float>& results) restrict(cpu, amp) {
    int column = 0;
    COMMON_CALLS(STORE_FAST)
  }
};

struct precise_calls {
  static std::vector<expectation> expected(double x) { return {PRECISE_CALLS(EXPECTATION)}; }

  template <class Real>
  static void evaluate(Real x, const array_view<Real>& results) restrict(cpu, amp) {
    int column = 0;
    PRECISE_CALLS(STORE_PRECISE)
  }
};

constexpr int sample_count = 33;

/// From -4 to 4 in steps of 1/4.
template <class Real> Real sample(int number) restrict(cpu, amp) {
  return static_cast<Real>(number - 16) / 4;
}

template <class Calls, class Real> void check_calls(const accelerator& target, double tolerance) {
  const int call_count = static_cast<int>(Calls::expected(0).size());
  const array_view<Real, 2> in_kernel(sample_count, call_count);
  parallel_for_each(target.default_view, extent<1>(sample_count), [=](index<1> i) restrict(amp) {
    Calls::evaluate(sample<Real>(i[0]), in_kernel[i[0]]);
  });

  const array_view<Real> on_host(call_count);
  for (int row = 0; row < sample_count; ++row) {
    const Real x = sample<Real>(row);
    Calls::evaluate(x, on_host);
    int column = 0;
    for (const expectation& wanted : Calls::expected(x)) {
      const double allowed = tolerance * (1 + std::fabs(wanted.value));
      BOOST_TEST_CONTEXT(wanted.call << " at x = " << x) {
        BOOST_TEST(std::fabs(in_kernel(row, column) - wanted.value) <= allowed);
        BOOST_TEST(std::fabs(on_host[column] - wanted.value) <= allowed);
      }
      ++column;
    }
  }
}

} // namespace

BOOST_DATA_TEST_CASE(fast_functions_are_close, kernel_accelerators(), target) {
  check_calls<fast_calls, float>(target, 1e-4);
}

BOOST_DATA_TEST_CASE(precise_functions_are_within_a_few_roundings, kernel_accelerators(), target) {
  check_calls<precise_calls, float>(target, 2e-6);
  check_calls<precise_calls, double>(target, 4e-15);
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
  parallel_for_each(target.default_view, values.extent,
                    [=](index<1> i) restrict(amp) { values[i] = fast_math::rsqrt(values[i]); });
  BOOST_TEST(values[0] == infinity);
  BOOST_TEST(values[1] == 0);
  BOOST_TEST(std::isnan(values[2]));
  BOOST_CHECK_CLOSE_FRACTION(values[3], 1 / std::sqrt(3e38F), 1e-6);
}

BOOST_AUTO_TEST_SUITE_END()
