/// \file
/// Votes and shuffles among the 64 lanes of a wavefront.
///
/// A wavefront is 64 consecutive threads of a tile, or of an untiled launch, in row-major order.
/// Its active lanes are those that make a call together, as if they ran in lockstep. The host is a
/// wavefront with one lane.
#pragma once

#include <hcamp/core/detail/primitives.h>

#include <cstdint>
#include <type_traits>
#include <utility>

#define __HSA_WAVEFRONT_SIZE__ (64)

namespace hcamp {
namespace detail {

HCAMP_AMP inline int own_lane() { return __hcamp_lane(); }
HCAMP_CPU inline int own_lane() { return 0; }

HCAMP_AMP inline std::uint64_t ballot(bool vote) { return __hcamp_ballot(vote); }
HCAMP_CPU inline std::uint64_t ballot(bool vote) { return vote ? 1 : 0; }

HCAMP_AMP inline std::uint32_t read_bits(std::uint32_t value, int lane, std::uint32_t otherwise) {
  return __hcamp_read_lane(value, lane, otherwise);
}
HCAMP_CPU inline std::uint32_t read_bits(std::uint32_t value, int lane, std::uint32_t otherwise) {
  return lane % __HSA_WAVEFRONT_SIZE__ == 0 ? value : otherwise;
}

HCAMP_CPU_AMP inline std::uint64_t read_bits(std::uint64_t value, int lane,
                                             std::uint64_t otherwise) {
  const std::uint64_t low =
      read_bits(static_cast<std::uint32_t>(value), lane, static_cast<std::uint32_t>(otherwise));
  const std::uint64_t high = read_bits(static_cast<std::uint32_t>(value >> 32), lane,
                                       static_cast<std::uint32_t>(otherwise >> 32));
  return high << 32 | low;
}

/// The type in which a number travels between lanes.
template <class T> using lane_value = decltype(+std::declval<T&>());

template <class T> HCAMP_CPU_AMP T read_lane(T value, int lane, T otherwise = T()) {
  using bits = typename std::conditional<sizeof(T) == 8, std::uint64_t, std::uint32_t>::type;
  return __builtin_bit_cast(
      T, read_bits(__builtin_bit_cast(bits, value), lane, __builtin_bit_cast(bits, otherwise)));
}

HCAMP_CPU_AMP inline std::uint64_t earlier_lanes() { return (std::uint64_t{1} << own_lane()) - 1; }

/// Reads from a place within the caller's own run of `width` lanes, if there is such a place.
template <class T> HCAMP_CPU_AMP T read_nearby(T value, std::int64_t distance, int width) {
  const std::int64_t place = (own_lane() & (width - 1)) + distance;
  return detail::read_lane(
      value, own_lane() + (place >= 0 && place < width ? static_cast<int>(distance) : 0));
}

} // namespace detail
} // namespace hcamp

namespace hc {

HCAMP_CPU_AMP inline unsigned __wavesize() { return __HSA_WAVEFRONT_SIZE__; }
HCAMP_CPU_AMP inline int __lane_id() { return hcamp::detail::own_lane(); }

/// Bit N is set if lane N is active and its predicate is not 0.
HCAMP_CPU_AMP inline std::uint64_t __ballot(int predicate) {
  return hcamp::detail::ballot(predicate != 0);
}
HCAMP_CPU_AMP inline int __any(int predicate) { return __ballot(predicate) != 0; }
HCAMP_CPU_AMP inline int __all(int predicate) { return __ballot(predicate == 0) == 0; }

HCAMP_CPU_AMP inline std::uint64_t __activelanemask_v4_b64_b1(unsigned predicate) {
  return __ballot(predicate != 0);
}
HCAMP_CPU_AMP inline unsigned __activelanecount_u32_b1(unsigned predicate) {
  return __builtin_popcountll(__ballot(predicate != 0));
}
/// The number of active lanes before the caller's.
HCAMP_CPU_AMP inline unsigned __activelaneid_u32() {
  return __builtin_popcountll(__ballot(1) & hcamp::detail::earlier_lanes());
}

// A shuffle divides the wavefront into runs of `width` lanes, a power of 2. It gives 0 if the
// source is not active.

/// The value of lane `source`, modulo the width, of the caller's run.
template <class T>
HCAMP_CPU_AMP hcamp::detail::lane_value<T> __shfl(T value, int source,
                                                  int width = __HSA_WAVEFRONT_SIZE__) {
  return hcamp::detail::read_lane(+value, (__lane_id() & -width) + (source & (width - 1)));
}

/// The value of an earlier lane. The first `delta` lanes of a run get their own.
template <class T>
HCAMP_CPU_AMP hcamp::detail::lane_value<T> __shfl_up(T value, unsigned delta,
                                                     int width = __HSA_WAVEFRONT_SIZE__) {
  return hcamp::detail::read_nearby(+value, -std::int64_t{delta}, width);
}

/// The value of a later lane. The last `delta` lanes of a run get their own.
template <class T>
HCAMP_CPU_AMP hcamp::detail::lane_value<T> __shfl_down(T value, unsigned delta,
                                                       int width = __HSA_WAVEFRONT_SIZE__) {
  return hcamp::detail::read_nearby(+value, delta, width);
}

/// The value of the lane whose number differs in the bits of `mask`, unless that is in a later
/// run; the caller then gets its own.
template <class T>
HCAMP_CPU_AMP hcamp::detail::lane_value<T> __shfl_xor(T value, int mask,
                                                      int width = __HSA_WAVEFRONT_SIZE__) {
  const int source = __lane_id() ^ mask;
  return hcamp::detail::read_lane(+value,
                                  source < (__lane_id() & -width) + width ? source : __lane_id());
}

} // namespace hc
