/// \file
/// The one Direct3D intrinsic that takes short vectors. Included by amp_short_vectors.h.
#pragma once

namespace hcamp {
namespace detail {

/// Of the lowest bytes. A reference of 0 matches anything.
HCAMP_CPU_AMP inline unsigned masked_difference(unsigned reference, unsigned source) {
  const unsigned wanted = reference & 0xFF;
  const unsigned found = source & 0xFF;
  return wanted == 0 ? 0 : (wanted > found ? wanted - found : found - wanted);
}

HCAMP_CPU_AMP inline unsigned masked_differences(unsigned reference, unsigned source) {
  return masked_difference(reference, source) + masked_difference(reference >> 8, source >> 8) +
         masked_difference(reference >> 16, source >> 16) +
         masked_difference(reference >> 24, source >> 24);
}

} // namespace detail
} // namespace hcamp

namespace Concurrency {
namespace graphics {
namespace direct3d {

/// Adds to component i of `sums` the absolute differences between the nonzero bytes of `reference`
/// and bytes i to i + 3 of `source`.
HCAMP_CPU_AMP inline uint4 msad4(uint reference, uint2 source, uint4 sums) {
  using hcamp::detail::masked_differences;
  return sums + uint4(masked_differences(reference, source.x),
                      masked_differences(reference, source.x >> 8 | source.y << 24),
                      masked_differences(reference, source.x >> 16 | source.y << 16),
                      masked_differences(reference, source.x >> 24 | source.y << 8));
}

} // namespace direct3d
} // namespace graphics

// The specification has it here, and Visual C++ there.
namespace direct3d {
using graphics::direct3d::msad4;
}

} // namespace Concurrency
