/// \file
/// The shared analysis of accesses, for a function that is told its position by parameters.
#pragma once

#include "analysis/accesses.h"
#include "ir/primitives.h"
#include "ranges/marks.h"
#include "targets/cpu/isa/instruction_set.h"
#include "targets/cpu/thread/thread_function.h"

#include <llvm/Analysis/ValueTracking.h>

namespace hcamp::compiler::cpu {

/// If the lanes span several rows, a value that depends on y alone has a stride of 0.
inline shape_map position_shapes(const llvm::Function& region, bool spans_rows) {
  return {{region.getArg(thread_x), shape::linear(1)},
          {region.getArg(thread_y), spans_rows ? shape::linear(0) : shape::uniform()},
          {region.getArg(thread_slot), shape::linear(1)}};
}

/// How a region's values differ between neighbours along x.
inline shape_analysis analyse_lanes(const llvm::Function& region, const control_flow& flow) {
  return {flow, position_shapes(region, false)};
}

class region_analysis : public access_analysis {
public:
  explicit region_analysis(llvm::Function& region)
      : access_analysis(region, {position_shapes(region, false),
                                 {{region.getArg(thread_y), shape::linear(1)},
                                  {region.getArg(thread_slot), shape::varying()}},
                                 position_shapes(region, true)}) {}

  const shape_analysis& down_columns() const { return shapes_along(1); }
  const shape_analysis& across_rows() const { return shapes_along(2); }
};

inline bool shares_lines(shape address) {
  return address.stride != 0 && std::abs(address.stride) < cache_line_bytes;
}

/// Whether neighbouring threads may have no cache line in common at this address.
inline bool are_rows_distant(shape address) {
  return address.is_varying() || std::abs(address.stride) >= cache_line_bytes;
}

inline unsigned instruction_count(const llvm::Loop& loop) {
  unsigned count = 0;
  for (const llvm::BasicBlock* block : loop.blocks())
    count += llvm::count_if(*block, std::not_fn(ranges::is_range_test));
  return count;
}

} // namespace hcamp::compiler::cpu
