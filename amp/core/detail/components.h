/// \file
/// Arithmetic on one integer for each dimension.
///
/// Kernels use all of this, so it has no loops: a loop would keep the integers in memory until
/// it is unrolled.
#pragma once

#include <hcamp/core/detail/restrictions.h>

#include <cstdint>

namespace hcamp {
namespace detail {

/// Slowest dimension first.
template <int N> struct components {
  std::int32_t at[N];
};

template <int... D> struct dimensions {};

template <int Count, int... D>
struct count_dimensions : count_dimensions<Count - 1, Count - 1, D...> {};

template <int... D> struct count_dimensions<0, D...> {
  using type = dimensions<D...>;
};

/// dimensions<0, 1, ..., N - 1>
template <int N> using dimensions_of = typename count_dimensions<(N > 0 ? N : 0)>::type;

/// Limits a recursion to the first Count dimensions.
template <int Count> struct leading {};

HCAMP_CPU_AMP inline bool all_true() { return true; }

/// Evaluates every condition, so that a kernel gets one branch and not a chain of them.
template <class... Rest> HCAMP_CPU_AMP bool all_true(bool first, Rest... rest) {
  const bool others = detail::all_true(rest...);
  return first & others;
}

HCAMP_CPU_AMP inline std::uint64_t product_of() { return 1; }

template <class... Rest> HCAMP_CPU_AMP std::uint64_t product_of(int first, Rest... rest) {
  return static_cast<std::uint64_t>(first) * detail::product_of(rest...);
}

template <int N, int... D>
HCAMP_CPU_AMP std::uint64_t element_count(const components<N>& lengths, dimensions<D...>) {
  return detail::product_of(lengths.at[D]...);
}

template <int N> HCAMP_CPU_AMP std::uint64_t element_count(const components<N>& lengths) {
  return detail::element_count(lengths, dimensions_of<N>());
}

template <int N, int... D>
HCAMP_CPU_AMP bool lies_within(const components<N>& position, const components<N>& lengths,
                               dimensions<D...>) {
  return detail::all_true((position.at[D] >= 0)..., (position.at[D] < lengths.at[D])...);
}

template <int N>
HCAMP_CPU_AMP std::int64_t row_major(const components<N>& position, const components<N>&,
                                     leading<1>) {
  return position.at[0];
}

template <int N, int Count>
HCAMP_CPU_AMP std::int64_t row_major(const components<N>& position, const components<N>& lengths,
                                     leading<Count>) {
  return detail::row_major(position, lengths, leading<Count - 1>()) * lengths.at[Count - 1] +
         position.at[Count - 1];
}

/// How many elements precede `position` in dense data of the given lengths.
template <int N>
HCAMP_CPU_AMP std::int64_t row_major(const components<N>& position, const components<N>& lengths) {
  return detail::row_major(position, lengths, leading<N>());
}

} // namespace detail
} // namespace hcamp
