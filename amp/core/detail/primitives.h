/// \file
/// The operations that the compiler plugin implements for each target.
#pragma once

#include <hcamp/core/detail/restrictions.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

// An axis must be a constant: 0 for x, the last and fastest index, 1 for y or 2 for z.

/// The thread's place in its tile or, in an untiled launch, in the whole domain.
HCAMP_AMP __attribute__((const)) int __hcamp_thread(int axis) noexcept;
HCAMP_AMP __attribute__((const)) int __hcamp_tile(int axis) noexcept;
HCAMP_AMP __attribute__((const)) int __hcamp_extent(int axis) noexcept;
/// 0 in an untiled launch.
HCAMP_AMP __attribute__((const)) int __hcamp_tile_size(int axis) noexcept;

HCAMP_AMP __attribute__((convergent)) void __hcamp_barrier() noexcept;
HCAMP_AMP __attribute__((const)) void* __hcamp_tile_memory() noexcept;
HCAMP_AMP __attribute__((const)) void* __hcamp_dynamic_tile_memory() noexcept;
HCAMP_AMP __attribute__((const)) unsigned __hcamp_static_tile_bytes() noexcept;
HCAMP_AMP __attribute__((const)) unsigned __hcamp_dynamic_tile_bytes() noexcept;

/// Reports an index that is out of range.
HCAMP_AMP void __hcamp_outside() noexcept;

// These two let a GPU's texture unit take a sample that the headers also compute.

/// Stands for the first level of a texture of rank 2, with a sampler's modes and border color.
HCAMP_AMP __attribute__((const)) unsigned long
__hcamp_texture(const void* texels, int width, int height, int channels, int bits,
                int is_normalized, int is_signed, int filter, int address, float red, float green,
                float blue, float alpha) noexcept;
/// Gives `computed`, or the hardware's value of that channel.
HCAMP_AMP __attribute__((const)) float __hcamp_sample(float computed, unsigned long texture,
                                                      float x, float y, float level_of_detail,
                                                      int channel) noexcept;

// A lane is active if it makes the call together with the caller. Lanes are counted modulo 64.

HCAMP_AMP __attribute__((const)) int __hcamp_lane() noexcept;
/// The `value` of another lane, or `otherwise` if that is not active.
HCAMP_AMP __attribute__((convergent)) unsigned __hcamp_read_lane(unsigned value, int lane,
                                                                 unsigned otherwise) noexcept;
/// A bit for each active lane whose `vote` is not 0.
HCAMP_AMP __attribute__((convergent)) unsigned long __hcamp_ballot(int vote) noexcept;
/// The highest active lane whose `receiver` is the caller, or -1.
HCAMP_AMP __attribute__((convergent)) int __hcamp_last_sender(int receiver) noexcept;

HCAMP_AMP __attribute__((const)) float __hcamp_fast_sin(float) noexcept;
HCAMP_AMP __attribute__((const)) float __hcamp_fast_cos(float) noexcept;
HCAMP_AMP __attribute__((const)) float __hcamp_fast_tan(float) noexcept;
HCAMP_AMP __attribute__((const)) float __hcamp_fast_exp(float) noexcept;
HCAMP_AMP __attribute__((const)) float __hcamp_fast_exp2(float) noexcept;
HCAMP_AMP __attribute__((const)) float __hcamp_fast_log(float) noexcept;
HCAMP_AMP __attribute__((const)) float __hcamp_fast_log2(float) noexcept;
HCAMP_AMP __attribute__((const)) float __hcamp_fast_log10(float) noexcept;
HCAMP_AMP __attribute__((const)) float __hcamp_fast_sqrt(float) noexcept;
HCAMP_AMP __attribute__((const)) float __hcamp_fast_rsqrt(float) noexcept;
HCAMP_AMP __attribute__((const)) float __hcamp_fast_pow(float, float) noexcept;
}
// NOLINTEND(bugprone-reserved-identifier)

namespace hcamp {
namespace detail {

// hc lets unannotated functions use these, so they must compile for the host, which has no tile.

HCAMP_AMP inline void wait_for_tile() { __hcamp_barrier(); }
HCAMP_CPU inline void wait_for_tile() {}

} // namespace detail
} // namespace hcamp
