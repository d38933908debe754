/// \file
/// fast_math and precise_math, in the namespace HCAMP_DIALECT. Included once by each dialect.

#include <hcamp/core/detail/formulas.h>
#include <hcamp/core/detail/normal_distribution.h>
#include <hcamp/core/detail/primitives.h>
#include <hcamp/core/detail/promotion.h>

#include <cmath>

// The host's overload is a template so that it loses to <cmath>'s where a using-directive makes
// both visible; in a kernel, the restriction decides. It is not HCAMP_CPU, because an hc kernel
// reaches it by way of any unannotated function. A restrict(cpu, amp) caller finds it only if the
// host pass runs with -fgpu-exclude-wrong-side-overloads.
#define HCAMP_OVERLOADS(result, name, parameters, in_kernel, on_host)                              \
  HCAMP_AMP inline result name parameters { return in_kernel; }                                    \
  template <class = void> result name parameters { return on_host; }

#define HCAMP_FUNCTION(result, name, parameters, value)                                            \
  HCAMP_OVERLOADS(result, name, parameters, value, value)

/// A function of float has a second name, with the suffix f.
#define HCAMP_FLOAT(result, name, parameters, value)                                               \
  HCAMP_FUNCTION(result, name, parameters, value)                                                  \
  HCAMP_FUNCTION(result, name##f, parameters, value)

#define HCAMP_FLOAT_1(name) HCAMP_FLOAT(float, name, (float x), __builtin_##name##f(x))
#define HCAMP_FLOAT_2(name) HCAMP_FLOAT(float, name, (float x, float y), __builtin_##name##f(x, y))

#define HCAMP_APPROXIMATE(name, parameters, arguments, on_host)                                    \
  HCAMP_OVERLOADS(float, name, parameters, __hcamp_fast_##name arguments, on_host)                 \
  HCAMP_OVERLOADS(float, name##f, parameters, __hcamp_fast_##name arguments, on_host)

#define HCAMP_APPROXIMATE_1(name) HCAMP_APPROXIMATE(name, (float x), (x), __builtin_##name##f(x))

/// Takes integers, halves and mixtures. As a variadic template, it loses to <cmath>'s like it.
#define HCAMP_PROMOTING(name, count)                                                               \
  template <class... Numbers, hcamp::detail::if_promotable<count, Numbers...> = 0>                 \
  HCAMP_CPU_AMP auto name(const Numbers&... numbers) -> decltype(precise_math::name<>(             \
      static_cast<hcamp::detail::promoted<Numbers...>>(numbers)...)) {                             \
    return name(static_cast<hcamp::detail::promoted<Numbers...>>(numbers)...);                     \
  }

#define HCAMP_PRECISE_1(name)                                                                      \
  HCAMP_FLOAT_1(name)                                                                              \
  HCAMP_FUNCTION(double, name, (double x), __builtin_##name(x)) HCAMP_PROMOTING(name, 1)

#define HCAMP_PRECISE_2(name)                                                                      \
  HCAMP_FLOAT_2(name)                                                                              \
  HCAMP_FUNCTION(double, name, (double x, double y), __builtin_##name(x, y))                       \
  HCAMP_PROMOTING(name, 2)

#define HCAMP_FORMULA(name)                                                                        \
  HCAMP_FLOAT(float, name, (float x), hcamp::detail::formulas::name(x))                            \
  HCAMP_FUNCTION(double, name, (double x), hcamp::detail::formulas::name(x))                       \
  HCAMP_PROMOTING(name, 1)

#define HCAMP_TEST(name, real) HCAMP_FUNCTION(int, name, (real x), __builtin_##name(x) != 0)

// clang-format off
namespace HCAMP_DIALECT {

/// Single precision. In a kernel the first group may trade accuracy for speed.
namespace fast_math {

HCAMP_APPROXIMATE_1(cos)
HCAMP_APPROXIMATE_1(exp)
HCAMP_APPROXIMATE_1(exp2)
HCAMP_APPROXIMATE_1(log)
HCAMP_APPROXIMATE_1(log10)
HCAMP_APPROXIMATE_1(log2)
HCAMP_APPROXIMATE_1(sin)
HCAMP_APPROXIMATE_1(sqrt)
HCAMP_APPROXIMATE_1(tan)
HCAMP_APPROXIMATE(pow, (float x, float y), (x, y), __builtin_powf(x, y))
HCAMP_APPROXIMATE(rsqrt, (float x), (x), 1 / __builtin_sqrtf(x))
HCAMP_FLOAT(void, sincos, (float x, float* sine, float* cosine),
            static_cast<void>((*sine = sin(x), *cosine = cos(x))))

HCAMP_FLOAT_1(acos)
HCAMP_FLOAT_1(asin)
HCAMP_FLOAT_1(atan)
HCAMP_FLOAT_1(ceil)
HCAMP_FLOAT_1(cosh)
HCAMP_FLOAT_1(fabs)
HCAMP_FLOAT_1(floor)
HCAMP_FLOAT_1(round)
HCAMP_FLOAT_1(sinh)
HCAMP_FLOAT_1(tanh)
HCAMP_FLOAT_1(trunc)
HCAMP_FLOAT_2(atan2)
HCAMP_FLOAT_2(fmax)
HCAMP_FLOAT_2(fmin)
HCAMP_FLOAT_2(fmod)
HCAMP_FLOAT(float, frexp, (float x, int* exponent), __builtin_frexpf(x, exponent))
HCAMP_FLOAT(float, ldexp, (float x, int exponent), __builtin_ldexpf(x, exponent))
HCAMP_FLOAT(float, modf, (float x, float* whole), hcamp::detail::formulas::modf(x, whole))
HCAMP_FLOAT(int, signbit, (float x), __builtin_signbit(x) != 0)
HCAMP_TEST(isfinite, float)
HCAMP_TEST(isinf, float)
HCAMP_TEST(isnan, float)

} // namespace fast_math

/// Single and double precision, with C99's meanings.
namespace precise_math {

HCAMP_PRECISE_1(acos)
HCAMP_PRECISE_1(acosh)
HCAMP_PRECISE_1(asin)
HCAMP_PRECISE_1(asinh)
HCAMP_PRECISE_1(atan)
HCAMP_PRECISE_1(atanh)
HCAMP_PRECISE_1(ceil)
HCAMP_PRECISE_1(cos)
HCAMP_PRECISE_1(cosh)
HCAMP_PRECISE_1(erf)
HCAMP_PRECISE_1(erfc)
HCAMP_PRECISE_1(exp)
HCAMP_PRECISE_1(exp10)
HCAMP_PRECISE_1(exp2)
HCAMP_PRECISE_1(expm1)
HCAMP_PRECISE_1(fabs)
HCAMP_PRECISE_1(floor)
HCAMP_PRECISE_1(lgamma)
HCAMP_PRECISE_1(log)
HCAMP_PRECISE_1(log10)
HCAMP_PRECISE_1(log1p)
HCAMP_PRECISE_1(log2)
HCAMP_PRECISE_1(logb)
HCAMP_PRECISE_1(nearbyint)
HCAMP_PRECISE_1(round)
HCAMP_PRECISE_1(sin)
HCAMP_PRECISE_1(sinh)
HCAMP_PRECISE_1(sqrt)
HCAMP_PRECISE_1(tan)
HCAMP_PRECISE_1(tanh)
HCAMP_PRECISE_1(tgamma)
HCAMP_PRECISE_1(trunc)

HCAMP_PRECISE_2(atan2)
HCAMP_PRECISE_2(copysign)
HCAMP_PRECISE_2(fdim)
HCAMP_PRECISE_2(fmax)
HCAMP_PRECISE_2(fmin)
HCAMP_PRECISE_2(fmod)
HCAMP_PRECISE_2(hypot)
HCAMP_PRECISE_2(nextafter)
HCAMP_PRECISE_2(pow)

HCAMP_FLOAT_2(remainder)
HCAMP_FUNCTION(double, remainder, (double x, double y), hcamp::detail::formulas::remainder(x, y))
HCAMP_PROMOTING(remainder, 2)

HCAMP_FLOAT(float, fma, (float x, float y, float z), __builtin_fmaf(x, y, z))
HCAMP_FUNCTION(double, fma, (double x, double y, double z), __builtin_fma(x, y, z))
HCAMP_PROMOTING(fma, 3)

// Functions of pi times x, exact at multiples of 1/2.
HCAMP_FORMULA(cospi)
HCAMP_FORMULA(sinpi)
HCAMP_FORMULA(tanpi)

// Roots and their reciprocals.
HCAMP_FORMULA(cbrt)
HCAMP_FORMULA(rcbrt)
HCAMP_FLOAT(float, rsqrt, (float x), 1 / sqrt(x))
HCAMP_FUNCTION(double, rsqrt, (double x), 1 / sqrt(x))
HCAMP_PROMOTING(rsqrt, 1)

// The inverses of erf and erfc.
HCAMP_FORMULA(erfcinv)
HCAMP_FORMULA(erfinv)

// The cumulative standard normal distribution, and its inverse.
HCAMP_FORMULA(phi)
HCAMP_FORMULA(probit)

// Exponents.
HCAMP_FLOAT(int, ilogb, (float x), __builtin_ilogbf(x))
HCAMP_FUNCTION(int, ilogb, (double x), __builtin_ilogb(x))
HCAMP_PROMOTING(ilogb, 1)
HCAMP_FLOAT(float, ldexp, (float x, int exponent), __builtin_ldexpf(x, exponent))
HCAMP_FUNCTION(double, ldexp, (double x, int exponent), __builtin_ldexp(x, exponent))
HCAMP_FLOAT(float, scalbn, (float x, int exponent), __builtin_scalbnf(x, exponent))
HCAMP_FUNCTION(double, scalbn, (double x, int exponent), __builtin_scalbn(x, exponent))
HCAMP_FLOAT(float, scalb, (float x, float exponent),
            static_cast<float>(hcamp::detail::formulas::scalb(x, exponent)))
HCAMP_FUNCTION(double, scalb, (double x, double exponent),
               hcamp::detail::formulas::scalb(x, exponent))
HCAMP_PROMOTING(scalb, 2)

// Functions with a second result.
HCAMP_FLOAT(float, frexp, (float x, int* exponent), __builtin_frexpf(x, exponent))
HCAMP_FUNCTION(double, frexp, (double x, int* exponent), __builtin_frexp(x, exponent))
HCAMP_FLOAT(float, lgamma, (float x, int* sign),
            (*sign = hcamp::detail::formulas::gamma_sign(x), lgamma(x)))
HCAMP_FUNCTION(double, lgamma, (double x, int* sign),
               (*sign = hcamp::detail::formulas::gamma_sign(x), lgamma(x)))
HCAMP_FLOAT(float, modf, (float x, float* whole), hcamp::detail::formulas::modf(x, whole))
HCAMP_FUNCTION(double, modf, (double x, double* whole), hcamp::detail::formulas::modf(x, whole))
HCAMP_FLOAT(float, remquo, (float x, float y, int* quotient),
            (*quotient = hcamp::detail::formulas::low_quotient_bits(x, y), remainder(x, y)))
HCAMP_FUNCTION(double, remquo, (double x, double y, int* quotient),
               (*quotient = hcamp::detail::formulas::low_quotient_bits(x, y), remainder(x, y)))
HCAMP_FLOAT(void, sincos, (float x, float* sine, float* cosine),
            static_cast<void>((*sine = sin(x), *cosine = cos(x))))
HCAMP_FUNCTION(void, sincos, (double x, double* sine, double* cosine),
               static_cast<void>((*sine = sin(x), *cosine = cos(x))))

// Classification.
HCAMP_FUNCTION(int, fpclassify, (float x),
               __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x))
HCAMP_FUNCTION(int, fpclassify, (double x),
               __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x))
HCAMP_TEST(isfinite, float)
HCAMP_TEST(isfinite, double)
HCAMP_TEST(isinf, float)
HCAMP_TEST(isinf, double)
HCAMP_TEST(isnan, float)
HCAMP_TEST(isnan, double)
HCAMP_TEST(isnormal, float)
HCAMP_TEST(isnormal, double)
HCAMP_FLOAT(int, signbit, (float x), __builtin_signbit(x) != 0)
HCAMP_TEST(signbit, double)
HCAMP_PROMOTING(fpclassify, 1)
HCAMP_PROMOTING(isfinite, 1)
HCAMP_PROMOTING(isinf, 1)
HCAMP_PROMOTING(isnan, 1)
HCAMP_PROMOTING(isnormal, 1)
HCAMP_PROMOTING(signbit, 1)

// A quiet NaN, whatever the argument.
HCAMP_FUNCTION(float, nanf, (int), __builtin_nanf(""))
HCAMP_FUNCTION(double, nan, (int), __builtin_nan(""))

} // namespace precise_math

// hcc had these in both namespaces.
namespace fast_math {
using precise_math::exp10;
using precise_math::exp10f;
using precise_math::isnormal;
} // namespace fast_math

} // namespace HCAMP_DIALECT
// clang-format on

#undef HCAMP_APPROXIMATE
#undef HCAMP_APPROXIMATE_1
#undef HCAMP_FLOAT
#undef HCAMP_FLOAT_1
#undef HCAMP_FLOAT_2
#undef HCAMP_FORMULA
#undef HCAMP_FUNCTION
#undef HCAMP_OVERLOADS
#undef HCAMP_PRECISE_1
#undef HCAMP_PRECISE_2
#undef HCAMP_PROMOTING
#undef HCAMP_TEST
