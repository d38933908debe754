/// \file
/// Each math function's call, its exact value and the error that docs/math.md allows it.
///
/// A call has the arguments `x` and `y`, and the variables `whole` and `other` for second results.
/// An exact value has them as `a` and `b`, in long double. Bounds are in ULP from the correctly
/// rounded result, for float and for double.
#pragma once

// clang-format off
#define PRECISE_FUNCTIONS(ROW)                                                                     \
  ROW(acos,      acos(x),                     acosl(a),                           3, 2)            \
  ROW(acosh,     acosh(x),                    acoshl(a),                          4, 2)            \
  ROW(asin,      asin(x),                     asinl(a),                           4, 2)            \
  ROW(asinh,     asinh(x),                    asinhl(a),                          3, 2)            \
  ROW(atan,      atan(x),                     atanl(a),                           2, 2)            \
  ROW(atan2,     atan2(x, y),                 atan2l(a, b),                       3, 2)            \
  ROW(atanh,     atanh(x),                    atanhl(a),                          3, 2)            \
  ROW(cbrt,      cbrt(x),                     cbrtl(a),                           1, 1)            \
  ROW(ceil,      ceil(x),                     ceill(a),                           0, 0)            \
  ROW(copysign,  copysign(x, y),              copysignl(a, b),                    0, 0)            \
  ROW(cos,       cos(x),                      cosl(a),                            2, 2)            \
  ROW(cosh,      cosh(x),                     coshl(a),                           2, 2)            \
  ROW(cospi,     cospi(x),                    exact::cospi(a),                    2, 2)            \
  ROW(erf,       erf(x),                      erfl(a),                            3, 2)            \
  ROW(erfc,      erfc(x),                     erfcl(a),                           6, 5)            \
  ROW(erfcinv,   erfcinv(x),                  exact::erfcinv(a),                  7, 8)            \
  ROW(erfinv,    erfinv(x),                   exact::erfinv(a),                   3, 8)            \
  ROW(exp,       exp(x),                      expl(a),                            2, 1)            \
  ROW(exp10,     exp10(x),                    exp10l(a),                          2, 1)            \
  ROW(exp2,      exp2(x),                     exp2l(a),                           2, 1)            \
  ROW(expm1,     expm1(x),                    expm1l(a),                          1, 1)            \
  ROW(fabs,      fabs(x),                     fabsl(a),                           0, 0)            \
  ROW(fdim,      fdim(x, y),                  fdiml(a, b),                        0, 0)            \
  ROW(floor,     floor(x),                    floorl(a),                          0, 0)            \
  ROW(fma,       fma(x, y, x),                fmal(a, b, a),                      0, 0)            \
  ROW(fmax,      fmax(x, y) + 0,              fmaxl(a, b) + 0,                    0, 0)            \
  ROW(fmin,      fmin(x, y) + 0,              fminl(a, b) + 0,                    0, 0)            \
  ROW(fmod,      fmod(x, y),                  fmodl(a, b),                        0, 0)            \
  ROW(frexp,     frexp(x, &whole),            frexpl(a, &whole),                  0, 0)            \
  ROW(hypot,     hypot(x, y),                 hypotl(a, b),                       3, 2)            \
  ROW(ilogb,     ilogb(x),                    ilogbl(a),                          0, 0)            \
  ROW(ldexp,     ldexp(x, exponent_from(y)),  ldexpl(a, exponent_from(y)),        0, 0)            \
  ROW(lgamma,    lgamma(x, &whole),           lgammal(a),                         6, 4)            \
  ROW(log,       log(x),                      logl(a),                            1, 1)            \
  ROW(log10,     log10(x),                    log10l(a),                          3, 1)            \
  ROW(log1p,     log1p(x),                    log1pl(a),                          2, 1)            \
  ROW(log2,      log2(x),                     log2l(a),                           3, 1)            \
  ROW(logb,      logb(x),                     logbl(a),                           0, 0)            \
  ROW(modf,      modf(x, &other),             std::modf(x, &other),               0, 0)            \
  ROW(nearbyint, nearbyint(x),                nearbyintl(a),                      0, 0)            \
  ROW(nextafter, nextafter(x, y),             std::nextafter(x, y),               0, 0)            \
  ROW(phi,       phi(x),                      exact::phi(a),                      1, 5)            \
  ROW(pow,       pow(x, y),                   powl(a, b),                         8, 2)            \
  ROW(probit,    probit(x),                   exact::probit(a),                   1, 8)            \
  ROW(rcbrt,     rcbrt(x),                    1 / cbrtl(a),                       2, 1)            \
  ROW(remainder, remainder(x, y),             remainderl(a, b),                   0, 0)            \
  ROW(remquo,    remquo(x, y, &whole),        remainderl(a, b),                   0, 0)            \
  ROW(round,     round(x),                    roundl(a),                          0, 0)            \
  ROW(rsqrt,     rsqrt(x),                    1 / sqrtl(a),                       2, 1)            \
  ROW(scalb,     scalb(x, exponent_from(y)),  ldexpl(a, exponent_from(y)),        0, 0)            \
  ROW(scalbn,    scalbn(x, exponent_from(y)), ldexpl(a, exponent_from(y)),        0, 0)            \
  ROW(sin,       sin(x),                      sinl(a),                            2, 2)            \
  ROW(sinh,      sinh(x),                     sinhl(a),                           3, 2)            \
  ROW(sinpi,     sinpi(x),                    exact::sinpi(a),                    2, 2)            \
  ROW(sqrt,      sqrt(x),                     sqrtl(a),                           0, 0)            \
  ROW(tan,       tan(x),                      tanl(a),                            4, 2)            \
  ROW(tanh,      tanh(x),                     tanhl(a),                           2, 2)            \
  ROW(tanpi,     tanpi(x),                    exact::sinpi(a) / exact::cospi(a),  2, 2)            \
  ROW(tgamma,    tgamma(x),                   tgammal(a),                        11, 8)            \
  ROW(trunc,     trunc(x),                    truncl(a),                          0, 0)

// The functions of fast_math that are not precise_math's: name, call, exact value, bound, the
// largest argument that the bound covers, and the least value whose ULP is the unit of error.
#define FAST_FUNCTIONS(ROW)                                                                        \
  ROW(cos,   cos(x),    cosl(a),        8, M_PI,     1)                                            \
  ROW(exp,   exp(x),    expl(a),      105, HUGE_VAL, 0)                                            \
  ROW(exp2,  exp2(x),   exp2l(a),       4, HUGE_VAL, 0)                                            \
  ROW(log,   log(x),    logl(a),        4, HUGE_VAL, 1)                                            \
  ROW(log10, log10(x),  log10l(a),      4, HUGE_VAL, 1)                                            \
  ROW(log2,  log2(x),   log2l(a),       4, HUGE_VAL, 1)                                            \
  ROW(pow,   pow(x, y), powl(a, b),     8, HUGE_VAL, 0)                                            \
  ROW(rsqrt, rsqrt(x),  1 / sqrtl(a),   4, HUGE_VAL, 0)                                            \
  ROW(sin,   sin(x),    sinl(a),        8, M_PI,     1)                                            \
  ROW(sqrt,  sqrt(x),   sqrtl(a),       2, HUGE_VAL, 0)                                            \
  ROW(tan,   tan(x),    tanl(a),        4, HUGE_VAL, 0)
// clang-format on
