/// \file
/// HSAIL's operations on bit strings, and 24-bit multiplication. Offsets and widths are taken
/// modulo the number of bits in the operand.
#pragma once

#include <hcamp/core/detail/restrictions.h>

#include <cstdint>
#include <type_traits>

namespace hcamp {
namespace detail {

template <class T> using bits_of = typename std::make_unsigned<T>::type;

template <class T> HCAMP_CPU_AMP bits_of<T> bit_mask(unsigned offset, unsigned width) {
  constexpr unsigned bits = 8 * sizeof(T);
  return ((bits_of<T>{1} << width % bits) - 1) << offset % bits;
}

/// The field of a signed type is sign-extended. One that runs past the top has no defined value,
/// and gets what wrapping shifts give, as it did with the original compiler.
template <class T> HCAMP_CPU_AMP T extract_bits(T source, unsigned offset, unsigned width) {
  constexpr unsigned bits = 8 * sizeof(T);
  const unsigned spare = bits - width % bits;
  return spare == bits
             ? 0
             : static_cast<T>(static_cast<bits_of<T>>(source) << (spare - offset) % bits) >> spare;
}

template <class T> HCAMP_CPU_AMP T insert_bits(T target, T field, unsigned offset, unsigned width) {
  const bits_of<T> mask = bit_mask<T>(offset, width);
  return static_cast<T>((target & ~mask) |
                        (static_cast<bits_of<T>>(field) << offset % (8 * sizeof(T)) & mask));
}

} // namespace detail
} // namespace hcamp

namespace hc {

HCAMP_CPU_AMP inline unsigned __popcount_u32_b32(unsigned x) { return __builtin_popcount(x); }
HCAMP_CPU_AMP inline unsigned __popcount_u32_b64(unsigned long long x) {
  return __builtin_popcountll(x);
}

// The number of bits above the highest 1 or, in a negative number, the highest 0. -1 if there is
// no such bit.

HCAMP_CPU_AMP inline unsigned __firstbit_u32_u32(unsigned x) {
  return x != 0 ? __builtin_clz(x) : -1;
}
HCAMP_CPU_AMP inline unsigned __firstbit_u32_u64(unsigned long long x) {
  return x != 0 ? __builtin_clzll(x) : -1;
}
HCAMP_CPU_AMP inline unsigned __firstbit_u32_s32(int x) {
  return __firstbit_u32_u32(x < 0 ? ~x : x);
}
HCAMP_CPU_AMP inline unsigned __firstbit_u32_s64(long long x) {
  return __firstbit_u32_u64(x < 0 ? ~x : x);
}

// The number of bits below the lowest 1, or -1.

HCAMP_CPU_AMP inline unsigned __lastbit_u32_u32(unsigned x) {
  return x != 0 ? __builtin_ctz(x) : -1;
}
HCAMP_CPU_AMP inline unsigned __lastbit_u32_u64(unsigned long long x) {
  return x != 0 ? __builtin_ctzll(x) : -1;
}
HCAMP_CPU_AMP inline unsigned __lastbit_u32_s32(int x) { return __lastbit_u32_u32(x); }
HCAMP_CPU_AMP inline unsigned __lastbit_u32_s64(long long x) { return __lastbit_u32_u64(x); }

#define HCAMP_BIT_FIELDS(suffix, type)                                                             \
  HCAMP_CPU_AMP inline type __bitextract_##suffix(type source, unsigned offset, unsigned width) {  \
    return hcamp::detail::extract_bits(source, offset, width);                                     \
  }                                                                                                \
  HCAMP_CPU_AMP inline type __bitinsert_##suffix(type target, type field, unsigned offset,         \
                                                 unsigned width) {                                 \
    return hcamp::detail::insert_bits(target, field, offset, width);                               \
  }
HCAMP_BIT_FIELDS(u32, unsigned)
HCAMP_BIT_FIELDS(u64, std::uint64_t)
HCAMP_BIT_FIELDS(s32, int)
HCAMP_BIT_FIELDS(s64, std::int64_t)
#undef HCAMP_BIT_FIELDS

#define HCAMP_BIT_STRINGS(bits, type)                                                              \
  HCAMP_CPU_AMP inline type __bitmask_b##bits(unsigned offset, unsigned width) {                   \
    return hcamp::detail::bit_mask<type>(offset, width);                                           \
  }                                                                                                \
  HCAMP_CPU_AMP inline type __bitrev_b##bits(type x) { return __builtin_bitreverse##bits(x); }     \
  HCAMP_CPU_AMP inline type __bitselect_b##bits(type mask, type if_set, type if_clear) {           \
    return (if_set & mask) | (if_clear & ~mask);                                                   \
  }
HCAMP_BIT_STRINGS(32, unsigned)
HCAMP_BIT_STRINGS(64, std::uint64_t)
#undef HCAMP_BIT_STRINGS

/// The 32 bits that start at `shift` in the 64 that `high` and `low` make.
HCAMP_CPU_AMP inline unsigned __bitalign_b32(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) >> shift % 32);
}
HCAMP_CPU_AMP inline unsigned __bytealign_b32(unsigned low, unsigned high, unsigned bytes) {
  return __bitalign_b32(low, high, 8 * bytes);
}

// Only the low 24 bits of each factor count. The results wrap.

HCAMP_CPU_AMP inline unsigned __mul24(unsigned x, unsigned y) {
  return __bitextract_u32(x, 0, 24) * __bitextract_u32(y, 0, 24);
}
HCAMP_CPU_AMP inline int __mul24(int x, int y) {
  return static_cast<int>(std::int64_t{__bitextract_s32(x, 0, 24)} * __bitextract_s32(y, 0, 24));
}
HCAMP_CPU_AMP inline unsigned __mad24(unsigned x, unsigned y, unsigned z) {
  return __mul24(x, y) + z;
}
HCAMP_CPU_AMP inline int __mad24(int x, int y, int z) {
  return static_cast<int>(std::int64_t{__mul24(x, y)} + z);
}

} // namespace hc
