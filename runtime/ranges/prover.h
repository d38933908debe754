/// \file
/// Proves that steps stay within bounds for all threads of a launch. The compiler and the runtime
/// share it.
///
/// Intervals forget that two values depend on the same thread. So where a bound seems to be broken,
/// the prover halves the set of threads, until it holds for each part or one thread is left.
#pragma once

#include "interval.h"

#include <hcamp/kernel_abi.h>

#include <array>
#include <cstddef>
#include <span>

namespace hcamp::ranges {

/// A box of threads, in the order of hcamp_range_claim::positions.
using thread_set = std::array<interval, std::size_t{2} * HCAMP_AXES>;

constexpr unsigned thread_position(unsigned axis) { return 2 * axis; }
constexpr unsigned tile_position(unsigned axis) { return 2 * axis + 1; }

/// `earlier` has the values of the steps before it. Null `arguments` could be anything.
interval evaluate(const hcamp_range_step& step, const interval* earlier, const thread_set& threads,
                  const std::byte* arguments);

enum class verdict : std::uint8_t {
  holds,
  fails, ///< For a single thread, as far as intervals can tell.
  unknown
};

struct goal {
  std::uint32_t step;
  std::uint32_t positions;
  interval bounds;
  /// If not, the goal may be left unknown once another one does not hold.
  bool needs_verdict = false;
  verdict result = verdict::holds;
};

/// Gives whether all goals hold, and sets the result of those that do not.
bool prove(std::span<const hcamp_range_step> steps, const std::byte* arguments,
           std::span<const thread_set> threads, std::span<goal> goals);

} // namespace hcamp::ranges
