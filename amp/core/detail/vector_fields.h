/// \file
/// The components of a short vector, by name and by position.
#pragma once

#include <hcamp/core/detail/restrictions.h>

namespace hcamp {
namespace detail {

/// A position that is known at compile time, so that a vector can live in registers.
template <int Position> struct component {};

// NOLINTBEGIN(bugprone-macro-parentheses)
/// Declares a setter for temporaries that is an error to call, and starts the one that works.
#define HCAMP_SETTER(name, ...)                                                                    \
  HCAMP_CPU_AMP void name(__VA_ARGS__) const&& __attribute__((unavailable(                         \
      "this would change only a temporary copy; write to the vector itself, or to a variable")));  \
  HCAMP_CPU_AMP void name(__VA_ARGS__)&

#define HCAMP_FIELD(name, digit)                                                                   \
  T name;                                                                                          \
  HCAMP_CPU_AMP constexpr const T& at(component<0x##digit>) const { return name; }                 \
  HCAMP_CPU_AMP T& at(component<0x##digit>) { return name; }                                       \
  HCAMP_CPU_AMP T get_s##digit() const { return name; }                                            \
  HCAMP_SETTER(set_s##digit, T value) { name = value; }

#define HCAMP_AXIS(name, color, digit)                                                             \
  HCAMP_FIELD(name, digit)                                                                         \
  HCAMP_CPU_AMP T get_##name() const { return name; }                                              \
  HCAMP_SETTER(set_##name, T value) { name = value; }                                              \
  HCAMP_CPU_AMP T& ref_##name()& { return name; }                                                  \
  HCAMP_CPU_AMP const T& ref_##name() const& { return name; }                                      \
  HCAMP_CPU_AMP T& ref_##color()& { return name; }                                                 \
  HCAMP_CPU_AMP const T& ref_##color() const& { return name; }                                     \
  __declspec(property(get = get_##name, put = set_##name)) T color;
// NOLINTEND(bugprone-macro-parentheses)

// One class holds all the fields of a vector, which gives it a standard layout.
// clang-format off
#define HCAMP_FIELDS_1 HCAMP_AXIS(x, r, 0)
#define HCAMP_FIELDS_2 HCAMP_FIELDS_1 HCAMP_AXIS(y, g, 1)
#define HCAMP_FIELDS_3 HCAMP_FIELDS_2 HCAMP_AXIS(z, b, 2)
#define HCAMP_FIELDS_4 HCAMP_FIELDS_3 HCAMP_AXIS(w, a, 3)
#define HCAMP_FIELDS_8 HCAMP_FIELDS_4 \
  HCAMP_FIELD(s4, 4) HCAMP_FIELD(s5, 5) HCAMP_FIELD(s6, 6) HCAMP_FIELD(s7, 7)
#define HCAMP_FIELDS_16 HCAMP_FIELDS_8 \
  HCAMP_FIELD(s8, 8) HCAMP_FIELD(s9, 9) HCAMP_FIELD(sA, A) HCAMP_FIELD(sB, B) \
  HCAMP_FIELD(sC, C) HCAMP_FIELD(sD, D) HCAMP_FIELD(sE, E) HCAMP_FIELD(sF, F)

template <class T, int N> struct vector_fields;
template <class T> struct vector_fields<T, 1> { HCAMP_FIELDS_1 };
template <class T> struct vector_fields<T, 2> { HCAMP_FIELDS_2 };
template <class T> struct vector_fields<T, 3> { HCAMP_FIELDS_3 };
template <class T> struct vector_fields<T, 4> { HCAMP_FIELDS_4 };
template <class T> struct vector_fields<T, 8> { HCAMP_FIELDS_8 };
template <class T> struct vector_fields<T, 16> { HCAMP_FIELDS_16 };
// clang-format on

#undef HCAMP_FIELD
#undef HCAMP_AXIS
#undef HCAMP_FIELDS_1
#undef HCAMP_FIELDS_2
#undef HCAMP_FIELDS_3
#undef HCAMP_FIELDS_4
#undef HCAMP_FIELDS_8
#undef HCAMP_FIELDS_16

} // namespace detail
} // namespace hcamp
