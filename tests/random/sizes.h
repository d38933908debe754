/// \file
/// What the generator and the generated programs agree on.
#pragma once

namespace random_kernels {

/// Floating-point values are whole and no larger, so that a * b + c is exact, fused or not.
constexpr int largest_real = 2047;

struct triple {
  int z = 1, y = 1, x = 1;

  constexpr int volume() const { return z * y * x; }
};

} // namespace random_kernels
