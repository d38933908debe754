/// \file
/// Carries out a region's plan: makes the versions of it that the loops over its threads call.
#pragma once

#include "targets/cpu/plan/plan.h"

namespace hcamp::compiler::cpu {

/// A version is null if the plan does without it.
struct row_code {
  region_plan plan;
  llvm::Function* block = nullptr;
  llvm::Function* block_rest = nullptr; ///< These two are for a panel, and run active_lanes.
  llvm::Function* panel_filler = nullptr;
  std::uint64_t panel_offset = 0;
  llvm::Function* full = nullptr; ///< If the plan has an interior, it runs only there.
  llvm::Function* inner_rest = nullptr;
  llvm::Function* border = nullptr;
  llvm::Function* rest = nullptr;
  llvm::Function* narrow = nullptr;
  llvm::Function* lead = nullptr; ///< See make_lead.
};

/// If `reports` is set, gives a remark on each slow operation. This ends the use of `analysis`.
row_code make_row_code(region_plan plan, region_analysis& analysis,
                       const kernel_interface& interface, const instruction_set& processor,
                       std::uint64_t panel_offset, bool reports);

} // namespace hcamp::compiler::cpu
