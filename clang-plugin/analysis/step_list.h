/// \file
/// Collects the steps of a proof, and foresees which of them a launch will find bounded.
#pragma once

#include "ir/kernel.h"

#include <prover.h>

#include <llvm/ADT/DenseMap.h>

namespace hcamp::compiler::ranges {

using hcamp::ranges::interval;

/// A position in the list.
using step = std::uint32_t;

struct step_traits {
  bool is_open() const { return is_open_below || is_open_above; }

  interval in_any_launch = interval::none();
  /// Nothing that the launch knows is likely to bound it on that side.
  bool is_open_below = false;
  bool is_open_above = false;
  bool depends_on_launch = false;
  bool is_same_for_all = false; ///< One value, for all threads and iterations.
  bool changes_in_loop = false;
  std::uint32_t positions = 0; ///< As in hcamp_range_claim.
  std::uint32_t follows = 0;   ///< Those that it is computed from, and not just compared with.
};

class step_list {
public:
  explicit step_list(const kernel_interface& interface);

  step any(unsigned bits);
  step none();
  step constant(std::int64_t value);
  step argument(std::uint32_t offset, unsigned bits);
  step position(hcamp_range_operation thread_or_tile, unsigned axis);
  step combine(hcamp_range_operation operation, unsigned bits, step first, step second);
  step either(step first, step second) { return combine(HCAMP_RANGE_EITHER, 64, first, second); }
  step provided(step value, step condition) {
    return combine(HCAMP_RANGE_PROVIDED, 64, value, condition);
  }
  void note_loop(step counter) {
    traits_[counter].changes_in_loop = true;
    traits_[counter].follows = traits_[counter].positions;
  }

  const step_traits& operator[](step number) const { return traits_[number]; }
  /// Whether the step lies within the bounds, whatever the launch.
  bool always_within(step number, interval bounds) const;
  /// The steps that the given ones need, and those themselves. Renumbers the given ones to match.
  std::vector<hcamp_range_step> extract(llvm::MutableArrayRef<step> wanted) const;

private:
  step add(const hcamp_range_step& next, step_traits traits);

  hcamp::ranges::thread_set possible_threads_;
  bool has_fixed_tile_;
  std::vector<hcamp_range_step> steps_;
  std::vector<step_traits> traits_;
  llvm::DenseMap<std::tuple<unsigned, unsigned, std::uint64_t>, step> known_;
};

} // namespace hcamp::compiler::ranges
