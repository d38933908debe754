/// \file
/// The types that generated kernels work on, and the functions that they call.
/// Those are constexpr so that C++ AMP may call them.
#pragma once

#include "random/sizes.h"

#include <compare>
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

  auto operator<=>(const record&) const = default;
};

/// A point, a colour or the like.
template <class T, int Parts> struct bundle {
  T part[Parts];
};

template <class T> constexpr T least(T left, T right) { return right < left ? right : left; }
template <class T> constexpr T greatest(T left, T right) { return left < right ? right : left; }
template <class T> constexpr T saturated(T real) {
  return least<T>(greatest<T>(real, -largest_real), largest_real);
}

/// -1 could overflow a signed quotient.
template <class T> constexpr bool is_safe_divisor(T divisor) {
  return divisor != 0 && divisor != T(-1);
}
template <class T> constexpr T quotient_of(T left, T right) {
  return is_safe_divisor(right) ? T(left / right) : left;
}
template <class T> constexpr T remainder_of(T left, T right) {
  return is_safe_divisor(right) ? T(left % right) : left;
}

template <class Elements, class T>
constexpr T element_or(const Elements& elements, int at, int length, T otherwise) {
  return at >= 0 && at < length ? elements[at] : otherwise;
}

constexpr record make_record(u32 word, f32 real) {
  return {word % 3 == 0, i16(word >> 3), word, real};
}

constexpr record merged(record left, const record& right) {
  if (left.flag)
    return right;
  left.half = right.half;
  left.word += right.word;
  return left;
}

/// A conversion that is defined for all values, and gives whole reals within largest_real.
template <class To, class From> constexpr To as(const From& value) {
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

template <class T> constexpr void absorb(u32& digest, const T& value) {
  if constexpr (std::is_array_v<T>)
    for (const auto& element : value)
      absorb(digest, element);
  else if constexpr (std::is_same_v<T, u64>)
    absorb(digest, u32(value ^ value >> 32));
  else
    digest = digest * 31 + as<u32>(value);
}

/// Lies strictly between 0 and 1, and is exact.
template <class Real> constexpr Real fraction(u32 value) { return Real(value % 1021 + 1) / 1024; }

} // namespace random_kernels
