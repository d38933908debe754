/// \file
/// The vector math functions that kernels call on `simd`, such as `hcamp_sinf_256` and
/// `hcamp_sin_512`. This file is compiled once for each size of register.
///
/// A lane's result depends only on that lane's arguments, and on whether the instruction set has a
/// fused multiply-add.

// The formulas count on each rounding.
#pragma clang fp contract(off)

#include "math/angles.h"
#include "math/error_functions.h"
#include "math/powers.h"

#if defined(__AVX512F__)
#define HCAMP_SYMBOL(name) hcamp_##name##_512
#elif defined(__AVX2__)
#define HCAMP_SYMBOL(name) hcamp_##name##_256
#else
#define HCAMP_SYMBOL(name) hcamp_##name##_128
#endif

#define HCAMP_EXPORT extern "C" [[gnu::visibility("default")]]

#define HCAMP_UNARY(name)                                                                          \
  HCAMP_EXPORT floats HCAMP_SYMBOL(name##f)(floats x) { return name(x); }                          \
  HCAMP_EXPORT doubles HCAMP_SYMBOL(name)(doubles x) { return name(x); }

#define HCAMP_BINARY(name)                                                                         \
  HCAMP_EXPORT floats HCAMP_SYMBOL(name##f)(floats x, floats y) { return name(x, y); }             \
  HCAMP_EXPORT doubles HCAMP_SYMBOL(name)(doubles x, doubles y) { return name(x, y); }

namespace hcamp::detail::math {

using floats = lanes<float>;
using doubles = lanes<double>;

HCAMP_UNARY(acos)
HCAMP_UNARY(acosh)
HCAMP_UNARY(asin)
HCAMP_UNARY(asinh)
HCAMP_UNARY(atan)
HCAMP_UNARY(atanh)
HCAMP_UNARY(cbrt)
HCAMP_UNARY(cos)
HCAMP_UNARY(cosh)
HCAMP_UNARY(erf)
HCAMP_UNARY(erfc)
HCAMP_UNARY(exp)
HCAMP_UNARY(exp10)
HCAMP_UNARY(exp2)
HCAMP_UNARY(expm1)
HCAMP_UNARY(log)
HCAMP_UNARY(log10)
HCAMP_UNARY(log1p)
HCAMP_UNARY(log2)
HCAMP_UNARY(sin)
HCAMP_UNARY(sinh)
HCAMP_UNARY(tan)
HCAMP_UNARY(tanh)
HCAMP_BINARY(atan2)
HCAMP_BINARY(hypot)
HCAMP_BINARY(pow)

} // namespace hcamp::detail::math
