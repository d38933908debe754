/// \file
/// A stable sort of a block of tile memory by one digit, with a thread for each value of the digit.
#pragma once

#include <hcamp/core/detail/algorithms/across_tile.h>
#include <hcamp/core/detail/algorithms/site.h>

namespace hcamp {
namespace detail {
namespace algorithms {

constexpr int digit_bits = 8;
constexpr int digits = 1 << digit_bits;

/// A counting sort by half a digit, for which each thread can have counters of its own.
template <class Shape, class Digit>
HCAMP_AMP void sort_by_half(const member& me, unsigned* block, const Digit& digit_in, int shift) {
  constexpr int halves = 1 << digit_bits / 2;
  // With two counters of a thread in each word, and with these gaps, neither way of going through
  // them has a GPU's threads meet in a bank of tile memory.
  tile_static std::uint16_t words[halves / 2][digits + 32][2];
  const auto counter = [&](unsigned half, unsigned thread) HCAMP_AMP -> std::uint16_t& {
    return words[half / 2][thread + thread / 32][half % 2];
  };
  const auto counter_for = [&](unsigned entry) HCAMP_AMP -> std::uint16_t& {
    return counter(digit_in(entry) >> shift & (halves - 1), me.thread);
  };

#pragma unroll
  for (int half = 0; half < halves; ++half)
    counter(half, me.thread) = 0;
  unsigned own[Shape::items];
#pragma unroll
  for (int k = 0; k < Shape::items; ++k)
    own[k] = block[me.thread * Shape::items + k];
#pragma unroll
  for (int k = 0; k < Shape::items; ++k)
    counter_for(own[k])++;
  wait_for_tile();

  // Taken in the order of their halves and then of their threads, the counts add up to places.
  std::uint16_t* const run =
      &counter(me.thread / (digits / halves), me.thread % (digits / halves) * halves);
  int sum = 0;
#pragma unroll
  for (int k = 0; k < halves; ++k)
    sum += run[2 * k];
  sum = algorithms::count_before<digits>(me.thread, sum);
#pragma unroll
  for (int k = 0; k < halves; ++k) {
    const int count = run[2 * k];
    run[2 * k] = static_cast<std::uint16_t>(sum);
    sum += count;
  }
  wait_for_tile();

#pragma unroll
  for (int k = 0; k < Shape::items; ++k)
    block[counter_for(own[k])++] = own[k];
  wait_for_tile();
}

/// Gives the number of entries whose digit is below the calling thread's number.
template <class Shape, class Digit>
HCAMP_AMP int sort_block(const member& me, unsigned* block, const Digit& digit_in) {
#pragma nounroll
  for (int shift = 0; shift < digit_bits; shift += digit_bits / 2)
    algorithms::sort_by_half<Shape>(me, block, digit_in, shift);
  int start = 0;
#pragma unroll
  for (int rest = Shape::elements + 1; rest > 1; rest -= rest / 2)
    start += digit_in(block[start + rest / 2 - 1]) < me.thread ? rest / 2 : 0;
  return start;
}

} // namespace algorithms
} // namespace detail
} // namespace hcamp
