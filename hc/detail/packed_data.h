/// \file
/// HSAIL's operations on small numbers that are packed into one word, element 0 lowest. A name
/// ends in the layout: u8x4 is four unsigned bytes. Positions are taken modulo the count.
#pragma once

#include <hcamp/hc/bits.h>

namespace hcamp {
namespace detail {

template <class Word, unsigned Width> struct packing {
  static constexpr unsigned count = 8 * sizeof(Word) / Width;

  HCAMP_CPU_AMP static Word get(Word word, unsigned position) {
    return detail::extract_bits(word, position * Width, Width);
  }
  HCAMP_CPU_AMP static Word set(Word word, Word element, unsigned position) {
    return detail::insert_bits(word, element, position * Width, Width);
  }
  /// Takes turns between half of each word's elements, from `first` on.
  HCAMP_CPU_AMP static Word interleave(Word even, Word odd, unsigned first) {
    Word result = 0;
    for (unsigned position = 0; position < count; ++position)
      result = set(result, get(position % 2 == 0 ? even : odd, first + position / 2), position);
    return result;
  }
  HCAMP_CPU_AMP static Word distance(Word left, Word right) {
    Word sum = 0;
    for (unsigned position = 0; position < count; ++position) {
      const Word a = get(left, position);
      const Word b = get(right, position);
      sum += a > b ? a - b : b - a;
    }
    return sum;
  }
};

using four_bytes = packing<unsigned, 8>;

/// Rounds to even and saturates. NaN gives 0.
HCAMP_CPU_AMP inline unsigned to_byte(float x) {
  return x > 0 ? static_cast<unsigned>(__builtin_rintf(x < 255 ? x : 255)) : 0;
}

} // namespace detail
} // namespace hcamp

namespace hc {

#define HCAMP_PACKED(sign, width, length, word, element)                                           \
  HCAMP_CPU_AMP inline word __pack_##sign##width##x##length##_##sign##32(                          \
      word target, element value, unsigned position) {                                             \
    return hcamp::detail::packing<word, width>::set(target, value, position);                      \
  }                                                                                                \
  HCAMP_CPU_AMP inline element __unpack_##sign##32_##sign##width##x##length(word source,           \
                                                                            unsigned position) {   \
    return static_cast<element>(hcamp::detail::packing<word, width>::get(source, position));       \
  }                                                                                                \
  HCAMP_CPU_AMP inline word __unpacklo_##sign##width##x##length(word even, word odd) {             \
    return hcamp::detail::packing<word, width>::interleave(even, odd, 0);                          \
  }                                                                                                \
  HCAMP_CPU_AMP inline word __unpackhi_##sign##width##x##length(word even, word odd) {             \
    return hcamp::detail::packing<word, width>::interleave(even, odd, (length) / 2);               \
  }
HCAMP_PACKED(u, 8, 4, unsigned, unsigned)
HCAMP_PACKED(u, 16, 2, unsigned, unsigned)
HCAMP_PACKED(u, 8, 8, std::uint64_t, unsigned)
HCAMP_PACKED(u, 16, 4, std::uint64_t, unsigned)
HCAMP_PACKED(u, 32, 2, std::uint64_t, unsigned)
HCAMP_PACKED(s, 8, 4, int, int)
HCAMP_PACKED(s, 16, 2, int, int)
HCAMP_PACKED(s, 8, 8, std::int64_t, int)
HCAMP_PACKED(s, 16, 4, std::int64_t, int)
HCAMP_PACKED(s, 32, 2, std::int64_t, int)
#undef HCAMP_PACKED

/// The original header's spelling of __unpack_s32_s32x2.
HCAMP_CPU_AMP inline int __unpack_s32_s3x2(std::int64_t source, unsigned position) {
  return __unpack_s32_s32x2(source, position);
}

HCAMP_CPU_AMP inline double __pack_f32x2_f32(double target, float value, unsigned position) {
  return __builtin_bit_cast(double,
                            __pack_u32x2_u32(__builtin_bit_cast(std::uint64_t, target),
                                             __builtin_bit_cast(unsigned, value), position));
}
HCAMP_CPU_AMP inline float __unpack_f32_f32x2(double source, unsigned position) {
  return __builtin_bit_cast(
      float, __unpack_u32_u32x2(__builtin_bit_cast(std::uint64_t, source), position));
}

HCAMP_CPU_AMP inline unsigned __packcvt_u8x4_f32(float x0, float x1, float x2, float x3) {
  using hcamp::detail::to_byte;
  return to_byte(x0) | to_byte(x1) << 8 | to_byte(x2) << 16 | to_byte(x3) << 24;
}
HCAMP_CPU_AMP inline float __unpackcvt_f32_u8x4(unsigned source, unsigned position) {
  return static_cast<float>(__unpack_u32_u8x4(source, position));
}

/// The mean of each pair of bytes, rounded up where the byte of `rounding` is odd.
HCAMP_CPU_AMP inline unsigned __lerp_u8x4(unsigned left, unsigned right, unsigned rounding) {
  using bytes = hcamp::detail::four_bytes;
  unsigned result = 0;
  for (unsigned i = 0; i < bytes::count; ++i)
    result = bytes::set(
        result, (bytes::get(left, i) + bytes::get(right, i) + bytes::get(rounding, i) % 2) / 2, i);
  return result;
}

// `base` plus the sum of the elements' absolute differences.

HCAMP_CPU_AMP inline unsigned __sad_u32_u32(unsigned left, unsigned right, unsigned base) {
  return base + (left > right ? left - right : right - left);
}
HCAMP_CPU_AMP inline unsigned __sad_u32_u16x2(unsigned left, unsigned right, unsigned base) {
  return base + hcamp::detail::packing<unsigned, 16>::distance(left, right);
}
HCAMP_CPU_AMP inline unsigned __sad_u32_u8x4(unsigned left, unsigned right, unsigned base) {
  return base + hcamp::detail::four_bytes::distance(left, right);
}
/// Adds the sum to the upper half of `base`.
HCAMP_CPU_AMP inline unsigned __sadhi_u16x2_u8x4(unsigned left, unsigned right, unsigned base) {
  return base + (__sad_u32_u8x4(left, right, 0) << 16);
}

} // namespace hc
