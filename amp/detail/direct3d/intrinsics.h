/// \file
/// The intrinsic functions of Concurrency::direct3d, for kernels and the host.
#pragma once

#include <hcamp/core/detail/restrictions.h>

namespace hcamp {
namespace detail {

/// NaN gives `least`.
template <class T> HCAMP_CPU_AMP T clamped(T x, T least, T most) {
  const T raised = x > least ? x : least;
  return raised < most ? raised : most;
}

/// The slope of the noise at a whole number, between -2 and 2.
HCAMP_CPU_AMP inline float noise_gradient(unsigned knot) {
  unsigned hash = (knot + 1) * 0x9E3779B1U;
  hash = (hash ^ hash >> 15) * 0x85EBCA77U;
  return static_cast<float>(static_cast<int>(hash ^ hash >> 13)) / (1 << 30);
}

HCAMP_CPU_AMP inline float perlin_noise(float x) {
  // Floats are whole numbers, where the noise is 0, long before they overflow an int.
  const float bounded = detail::clamped(x, -1e9F, 1e9F);
  const float whole = __builtin_floorf(bounded);
  const auto knot = static_cast<unsigned>(static_cast<int>(whole));
  const float t = bounded - whole;
  const float from_left = noise_gradient(knot) * t;
  const float from_right = noise_gradient(knot + 1) * (t - 1);
  return from_left + (from_right - from_left) * t * t * t * (t * (t * 6 - 15) + 10);
}

HCAMP_CPU_AMP inline float hermite_step(float x) {
  const float t = detail::clamped(x, 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

} // namespace detail
} // namespace hcamp

// The host's overload is a template, so that it loses to ::abs and to a program's own host version.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HCAMP_INTRINSIC(result, name, parameters, value)                                           \
  HCAMP_AMP inline result name parameters { return value; }                                        \
  template <class = void> result name parameters { return value; }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
namespace Concurrency {
namespace direct3d {

HCAMP_INTRINSIC(int, abs, (int x), x < 0 ? static_cast<int>(0U - static_cast<unsigned>(x)) : x)
HCAMP_INTRINSIC(int, sign, (int x), (x > 0) - (x < 0))
HCAMP_INTRINSIC(int, imax, (int x, int y), x > y ? x : y)
HCAMP_INTRINSIC(int, imin, (int x, int y), x < y ? x : y)
HCAMP_INTRINSIC(unsigned, umax, (unsigned x, unsigned y), x > y ? x : y)
HCAMP_INTRINSIC(unsigned, umin, (unsigned x, unsigned y), x < y ? x : y)
HCAMP_INTRINSIC(int, clamp, (int x, int least, int most), hcamp::detail::clamped(x, least, most))
HCAMP_INTRINSIC(float, clamp, (float x, float least, float most),
                hcamp::detail::clamped(x, least, most))
HCAMP_INTRINSIC(float, saturate, (float x), hcamp::detail::clamped(x, 0.0F, 1.0F))

HCAMP_INTRINSIC(unsigned, countbits, (unsigned x), static_cast<unsigned>(__builtin_popcount(x)))
HCAMP_INTRINSIC(unsigned, reversebits, (unsigned x), __builtin_bitreverse32(x))

// Positions count from the least significant bit. With no bit set, both give -1.
HCAMP_INTRINSIC(int, firstbithigh, (int x), 31 - __builtin_clzg(static_cast<unsigned>(x), 32))
HCAMP_INTRINSIC(int, firstbitlow, (int x), __builtin_ctzg(static_cast<unsigned>(x), -1))

HCAMP_INTRINSIC(float, mad, (float x, float y, float z), x * y + z)
HCAMP_INTRINSIC(double, mad, (double x, double y, double z), x * y + z)
HCAMP_INTRINSIC(unsigned, mad, (unsigned x, unsigned y, unsigned z), x * y + z)
HCAMP_INTRINSIC(int, mad, (int x, int y, int z), static_cast<int>(static_cast<unsigned>(x) * y + z))

HCAMP_INTRINSIC(float, noise, (float x), hcamp::detail::perlin_noise(x))
HCAMP_INTRINSIC(float, radians, (float degrees), degrees * 0.017453292519943295F)
HCAMP_INTRINSIC(float, rcp, (float x), 1 / x)
HCAMP_INTRINSIC(float, step, (float edge, float x), x >= edge ? 1.0F : 0.0F)
HCAMP_INTRINSIC(float, smoothstep, (float from, float to, float x),
                hcamp::detail::hermite_step((x - from) / (to - from)))

} // namespace direct3d
} // namespace Concurrency
// clang-format on

#undef HCAMP_INTRINSIC
