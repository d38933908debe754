/// \file
/// The memory that a generated kernel works on, and the functions it calls.
#pragma once

#include "random/sizes.h"

#include <cstdint>
#include <type_traits>

namespace random_kernels {

using i8 = std::int8_t;
using u8 = std::uint8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;
using f32 = float;
using f64 = double;

/// It has padding, and is returned in registers of two classes.
struct record {
  bool flag;
  i16 half;
  u32 word;
  f32 real;

  bool operator==(const record&) const = default;
};

template <int Length> struct typed_arrays {
  u8 of_u8[Length];
  i16 of_i16[Length];
  i32 of_i32[Length];
  u32 of_u32[Length];
  u64 of_u64[Length];
  f32 of_f32[Length];
  f64 of_f64[Length];
  record of_record[Length];
};

struct inputs : typed_arrays<input_length> {
  int parameters[parameter_count];
  int permutation[most_threads]; ///< Of the launch's threads.
};

struct outputs : typed_arrays<most_threads * slots_per_thread> {
  u32 digests[most_threads];
  u32 rows_of_u32[most_threads * row_length];
  u64 rows_of_u64[most_threads * row_length];
  u32 singles[single_count];
  i32 counters[operation_count * cells_per_counter];
};

struct tile_memory {
  u8 of_u8[most_tile_threads];
  u32 of_u32[most_tile_threads];
  f64 of_f64[most_tile_threads];
  u32 counters[cells_per_counter];
  u32 patch[longest_patch_side * longest_patch_side];
};

struct position {
  int x, y, z;
  int id;    ///< Row-major, in the whole extent.
  int width; ///< Of the extent.
  int local_x = 0;
  int local_y = 0;
  int local = 0; ///< Row-major and without gaps, even in a tile that is cut short.
  int tile_threads = 1;
  int tile = 0;
};

template <class T> T least(T left, T right) { return right < left ? right : left; }
template <class T> T greatest(T left, T right) { return left < right ? right : left; }
template <class T> T saturated(T real) {
  return least<T>(greatest<T>(real, -largest_real), largest_real);
}

/// -1 could overflow a signed quotient.
template <class T> bool is_safe_divisor(T divisor) { return divisor != 0 && divisor != T(-1); }
template <class T> T quotient_of(T left, T right) {
  return is_safe_divisor(right) ? T(left / right) : left;
}
template <class T> T remainder_of(T left, T right) {
  return is_safe_divisor(right) ? T(left % right) : left;
}

template <class T> T element_or(const T* elements, int at, int length, T otherwise) {
  return at >= 0 && at < length ? elements[at] : otherwise;
}

inline record make_record(u32 word, f32 real) {
  return {word % 3 == 0, i16(word >> 3), word, real};
}

inline record merged(record left, const record& right) {
  if (left.flag)
    return right;
  left.half = right.half;
  left.word += right.word;
  return left;
}

/// A conversion that is defined for all values, and gives whole reals within largest_real.
template <class To, class From> To as(const From& value) {
  if constexpr (std::is_same_v<From, record>)
    return as<To>(value.word + u32(value.half) * 3 + u32(i32(value.real)) * 5 + value.flag);
  else if constexpr (std::is_same_v<To, record>)
    return make_record(as<u32>(value), as<f32>(value));
  else if constexpr (std::is_floating_point_v<To>)
    return To(i32(value) % (largest_real + 1));
  else if constexpr (std::is_floating_point_v<From>)
    return To(i32(value));
  else
    return To(value);
}

template <class T> void absorb(u32& digest, const T& value) {
  if constexpr (std::is_array_v<T>)
    for (const auto& element : value)
      absorb(digest, element);
  else if constexpr (std::is_same_v<T, u64>)
    absorb(digest, u32(value ^ value >> 32));
  else
    digest = digest * 31 + as<u32>(value);
}

inline position locate(triple extent, triple at) {
  return {at.x, at.y, at.z, (at.z * extent.y + at.y) * extent.x + at.x, extent.x};
}

/// The lengths of a tile, which the end of the extent may cut short.
inline triple cut_tile(triple extent, triple size, triple tile) {
  return {least(size.z, extent.z - tile.z * size.z), least(size.y, extent.y - tile.y * size.y),
          least(size.x, extent.x - tile.x * size.x)};
}

inline triple count_tiles(triple extent, triple size) {
  return {(extent.z - 1) / size.z + 1, (extent.y - 1) / size.y + 1, (extent.x - 1) / size.x + 1};
}

/// `lengths` are those of this very tile.
inline position locate_in_tile(triple extent, triple tiles, triple lengths, triple global,
                               triple tile, triple local) {
  position p = locate(extent, global);
  p.local_x = local.x;
  p.local_y = local.y;
  p.local = locate(lengths, local).id;
  p.tile_threads = lengths.volume();
  p.tile = locate(tiles, tile).id;
  return p;
}

} // namespace random_kernels
