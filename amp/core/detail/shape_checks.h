/// \file
/// Checks that a view fits the data that it is made from. They throw on the host; a kernel cannot
/// throw, so its half of each pair is empty.
#pragma once

#include <hcamp/core/detail/components.h>
#include <hcamp/core/detail/exceptions.h>

#include <cinttypes>
#include <cstddef>
#include <cstdint>
#include <cstdio>

namespace hcamp {
namespace detail {

/// Such as "(3, 4)".
template <int N> class components_text {
public:
  explicit components_text(const components<N>& values) {
    std::size_t used = 0;
    for (int d = 0; d < N; ++d)
      used += static_cast<std::size_t>(std::snprintf(text_ + used, sizeof text_ - used, "%s%d%s",
                                                     d == 0 ? "(" : ", ", values.at[d],
                                                     d == N - 1 ? ")" : ""));
  }

  const char* c_str() const { return text_; }

private:
  char text_[N * sizeof ", -2147483648"];
};

/// hc allows empty arrays and views; C++ AMP does not.
inline int least_length(hcamp_dialect dialect) { return dialect == HCAMP_DIALECT_HC ? 0 : 1; }

// These two take values, so that a view which a loop cuts can stay in registers.

template <int N>
[[noreturn]] __attribute__((cold, noinline)) void refuse_lengths(components<N> extent, int least) {
  throw_invalid_argument(
      "an array_view cannot have the extent %s: every length must be at least %d.",
      components_text<N>(extent).c_str(), least);
}

template <int N>
[[noreturn]] __attribute__((cold, noinline)) void
refuse_section(components<N> origin, components<N> extent, components<N> whole) {
  throw_invalid_argument("the section at %s with the extent %s does not lie within the extent %s.",
                         components_text<N>(origin).c_str(), components_text<N>(extent).c_str(),
                         components_text<N>(whole).c_str());
}

template <int N> void check_lengths(const components<N>& extent, hcamp_dialect dialect) {
  for (const std::int32_t length : extent.at)
    if (length < least_length(dialect))
      detail::refuse_lengths(extent, least_length(dialect));
}

/// `holder` names what has the `available` elements.
template <int N>
void check_capacity(const components<N>& extent, std::uint64_t available, const char* holder,
                    hcamp_dialect dialect) {
  detail::check_lengths(extent, dialect);
  std::uint64_t needed = 1;
  bool overflows = false;
  for (const std::int32_t length : extent.at)
    overflows |= __builtin_mul_overflow(needed, static_cast<std::uint64_t>(length), &needed);
  if (overflows || needed > available)
    throw_invalid_argument("an array_view with the extent %s does not fit in %s of %" PRIu64
                           " elements.",
                           components_text<N>(extent).c_str(), holder, available);
}

/// The length of a one-dimensional view of `count` elements.
inline int checked_length(std::uint64_t count) {
  if (count > INT32_MAX)
    throw_invalid_argument("a one-dimensional array_view cannot have %" PRIu64
                           " elements: the most is %d.",
                           count, INT32_MAX);
  return static_cast<int>(count);
}

template <int N>
HCAMP_CPU void check_section(const components<N>& origin, const components<N>& extent,
                             const components<N>& whole, hcamp_dialect dialect) {
  for (int d = 0; d < N; ++d)
    if (origin.at[d] < 0 || std::int64_t{origin.at[d]} + extent.at[d] > whole.at[d] ||
        origin.at[d] > whole.at[d])
      detail::refuse_section(origin, extent, whole);
  detail::check_lengths(extent, dialect);
}

template <int N>
HCAMP_AMP void check_section(const components<N>&, const components<N>&, const components<N>&,
                             hcamp_dialect) {}

HCAMP_CPU inline void check_projection(int i, int length) {
  if (i < 0 || i >= length)
    throw_invalid_argument("cannot project at %d: the first length is %d.", i, length);
}

HCAMP_AMP inline void check_projection(int, int) {}

template <int N>
HCAMP_CPU void check_view_as(const components<N>& extent, std::uint64_t available,
                             hcamp_dialect dialect) {
  detail::check_capacity(extent, available, "data", dialect);
}

template <int N> HCAMP_AMP void check_view_as(const components<N>&, std::uint64_t, hcamp_dialect) {}

HCAMP_CPU inline int reinterpreted_length(std::uint64_t bytes, std::size_t element_bytes) {
  if (bytes % element_bytes != 0)
    throw_invalid_argument(
        "cannot reinterpret %" PRIu64
        " bytes as elements of %zu bytes each. Use a section whose size is a multiple of that.",
        bytes, element_bytes);
  return checked_length(bytes / element_bytes);
}

HCAMP_AMP inline int reinterpreted_length(std::uint64_t bytes, std::size_t element_bytes) {
  return static_cast<int>(bytes / element_bytes);
}

} // namespace detail
} // namespace hcamp
