/// \file
/// The math library of NVIDIA's GPUs where no CUDA toolkit is found, under the names that libdevice
/// has. This file becomes bitcode, which the plugin holds and links into kernels.

// The formulas count on each rounding.
#pragma clang fp contract(off)

#define HCAMP_MATH_FOR_GPU

#include "math/error_functions.h"
#include "math/gpu/gamma.h"

/// Defines the function for `double` and for `float`. Its parts may name the type as `Real`.
#define HCAMP_EXPORT(result, name, parameters, value)                                              \
  namespace for_double {                                                                           \
  extern "C" result __nv_##name parameters { return value; }                                       \
  }                                                                                                \
  namespace for_float {                                                                            \
  extern "C" result __nv_##name##f parameters { return value; }                                    \
  }

#define HCAMP_UNARY(name, function) HCAMP_EXPORT(Real, name, (Real x), function(x))
#define HCAMP_BINARY(name, function) HCAMP_EXPORT(Real, name, (Real x, Real y), function(x, y))

/// A formula that covers every argument.
#define HCAMP_WHOLE(name) HCAMP_EXPORT(Real, name, (Real x), name(lanes<Real>{x})[0])

/// What the formula leaves for `float`, the function for `double` does.
#define HCAMP_COMPLETED(name, parameters, in_lanes, ...)                                           \
  HCAMP_EXPORT(Real, name, parameters,                                                             \
               (completed < sizeof(Real) == sizeof(double)                                         \
                    ? rare::name                                                                   \
                    : for_double::__nv_##name > (name in_lanes[0], __VA_ARGS__)))
#define HCAMP_FORMULA_1(name) HCAMP_COMPLETED(name, (Real x), (lanes<Real>{x}), x)
#define HCAMP_FORMULA_2(name)                                                                      \
  HCAMP_COMPLETED(name, (Real x, Real y), (lanes<Real>{x}, lanes<Real>{y}), x, y)

namespace hcamp::detail::math {

namespace for_double {
using Real = double;
} // namespace for_double
namespace for_float {
using Real = float;
} // namespace for_float

template <auto Function, class... Reals> [[gnu::cold, gnu::noinline]] double apart(Reals... x) {
  return Function(x...);
}

template <auto Otherwise, class Real, class... Reals> Real completed(Real result, Reals... x) {
  return std::isnan(result) ? apart<Otherwise>(x...) : result;
}

HCAMP_WHOLE(acos)
HCAMP_WHOLE(asin)
HCAMP_WHOLE(atan)
HCAMP_WHOLE(erf)
HCAMP_WHOLE(tanh)

HCAMP_FORMULA_1(acosh)
HCAMP_FORMULA_1(asinh)
HCAMP_FORMULA_1(atanh)
HCAMP_FORMULA_1(cbrt)
HCAMP_FORMULA_1(cos)
HCAMP_FORMULA_1(cosh)
HCAMP_FORMULA_1(erfc)
HCAMP_FORMULA_1(exp)
HCAMP_FORMULA_1(exp10)
HCAMP_FORMULA_1(exp2)
HCAMP_FORMULA_1(expm1)
HCAMP_FORMULA_1(log)
HCAMP_FORMULA_1(log10)
HCAMP_FORMULA_1(log1p)
HCAMP_FORMULA_1(log2)
HCAMP_FORMULA_1(sin)
HCAMP_FORMULA_1(sinh)
HCAMP_FORMULA_1(tan)
HCAMP_FORMULA_2(atan2)
HCAMP_FORMULA_2(hypot)
HCAMP_FORMULA_2(pow)

HCAMP_UNARY(lgamma, log_gamma)
HCAMP_UNARY(tgamma, gamma)
HCAMP_EXPORT(Real, powi, (Real x, int exponent), for_double::__nv_pow(x, exponent))

extern "C" void __nv_sincos(double x, double* sine, double* cosine) {
  *sine = for_double::__nv_sin(x);
  *cosine = for_double::__nv_cos(x);
}
extern "C" void __nv_sincosf(float x, float* sine, float* cosine) {
  *sine = for_float::__nv_sinf(x);
  *cosine = for_float::__nv_cosf(x);
}

HCAMP_UNARY(logb, exact::logb)
HCAMP_BINARY(fdim, exact::fdim)
HCAMP_BINARY(fmod, exact::fmod)
HCAMP_BINARY(nextafter, exact::nextafter)
HCAMP_BINARY(remainder, exact::remainder)
HCAMP_EXPORT(int, ilogb, (Real x), exact::ilogb(x))
HCAMP_EXPORT(Real, frexp, (Real x, int* exponent), exact::frexp(x, exponent))
HCAMP_EXPORT(Real, ldexp, (Real x, int exponent), exact::ldexp(x, exponent))
HCAMP_EXPORT(Real, scalbn, (Real x, int exponent), exact::ldexp(x, exponent))
HCAMP_EXPORT(Real, modf, (Real x, Real* whole), exact::modf(x, whole))
HCAMP_EXPORT(Real, remquo, (Real x, Real y, int* quotient), exact::remquo(x, y, quotient))

// These become instructions.
HCAMP_UNARY(ceil, std::ceil)
HCAMP_UNARY(fabs, std::fabs)
HCAMP_UNARY(floor, std::floor)
HCAMP_UNARY(nearbyint, std::nearbyint)
HCAMP_UNARY(rint, std::rint)
HCAMP_UNARY(round, std::round)
HCAMP_UNARY(sqrt, std::sqrt)
HCAMP_UNARY(trunc, std::trunc)
HCAMP_BINARY(copysign, std::copysign)
HCAMP_BINARY(fmax, std::fmax)
HCAMP_BINARY(fmin, std::fmin)
HCAMP_EXPORT(Real, fma, (Real x, Real y, Real z), std::fma(x, y, z))
HCAMP_EXPORT(long long, llrint, (Real x), std::rint(x))
HCAMP_EXPORT(long long, llround, (Real x), std::round(x))

} // namespace hcamp::detail::math
