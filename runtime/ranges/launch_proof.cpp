#include "launch_proof.h"

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>

#include <algorithm>
#include <utility>

namespace hcamp::detail {
namespace {

using ranges::interval;
using thread_sets = boost::container::static_vector<ranges::thread_set, 1 << HCAMP_AXES>;

/// The tiles that are cut short on some axes form sets of their own.
thread_sets threads_of(const hcamp_grid& grid, bool is_tiled) {
  thread_sets sets(1);
  for (unsigned axis = 0; axis < HCAMP_AXES; ++axis) {
    const std::int32_t size = is_tiled ? grid.tile[axis] : grid.extent[axis];
    const std::int32_t whole_tiles = is_tiled ? grid.extent[axis] / size : 1;
    const std::int32_t rest = grid.extent[axis] - whole_tiles * size;
    for (std::size_t number = sets.size(); number-- > 0;) {
      ranges::thread_set& whole = sets[number];
      whole[ranges::thread_position(axis)] = {0, size - 1};
      whole[ranges::tile_position(axis)] = {0, whole_tiles - 1};
      if (rest == 0)
        continue;
      ranges::thread_set& last = sets.emplace_back(whole);
      last[ranges::thread_position(axis)] = {0, rest - 1};
      last[ranges::tile_position(axis)] = interval::only(whole_tiles);
    }
  }
  return sets;
}

} // namespace

bool holds_for_launch(const hcamp_kernel& kernel, const hcamp_grid& grid,
                      const std::byte* arguments, std::span<view_reach> views) {
  const std::span steps(kernel.proof->steps, kernel.proof->step_count);
  const std::span claims(kernel.proof->claims, kernel.proof->claim_count);
  const thread_sets threads = threads_of(grid, (kernel.flags & HCAMP_KERNEL_TILED) != 0);
  const auto view_of = [&](const hcamp_range_claim& claim) -> view_reach& {
    return *std::ranges::find(views, claim.detail, &view_reach::view_offset);
  };

  boost::container::small_vector<ranges::goal, 32> goals;
  for (const hcamp_range_claim& claim : claims) {
    ranges::goal& next = goals.emplace_back(
        ranges::goal{claim.step, claim.positions, {0, std::int64_t{claim.detail} - 1}});
    if (claim.memory == HCAMP_RANGE_IN_TILE_SEGMENT) {
      next.bounds.high += grid.dynamic_tile_bytes;
    } else if (claim.memory == HCAMP_RANGE_IN_VIEW) {
      const view_reach& view = view_of(claim);
      next.bounds = view.own;
      next.needs_verdict = view.own != view.buffer;
    }
  }
  const auto prove = [&] {
    return ranges::prove(steps, arguments, {threads.data(), threads.size()},
                         {goals.data(), goals.size()});
  };
  if (prove())
    return true;

  bool may_hold_in_buffers = true;
  for (std::size_t number = 0; number < goals.size(); ++number) {
    ranges::goal& next = goals[number];
    const bool has_failed = std::exchange(next.result, {}) == ranges::verdict::fails;
    if (std::exchange(next.needs_verdict, false)) {
      view_reach& section = view_of(claims[number]);
      section.is_exceeded |= has_failed;
      next.bounds = section.buffer;
    } else if (has_failed) {
      may_hold_in_buffers = false;
    }
  }
  return may_hold_in_buffers && std::ranges::any_of(views, &view_reach::is_exceeded) && prove();
}

} // namespace hcamp::detail
