/// \file
/// Makes the versions of a region that the loops over its threads call.
#pragma once

#include "ir/kernel.h"
#include "targets/cpu/memory/streaming.h"
#include "targets/cpu/widen/wide_builder.h"

namespace hcamp::compiler::cpu {

/// Each version runs what the ones before it leave over, and is null if that is nothing.
struct row_code {
  llvm::Function* block = nullptr; ///< Runs `block_group`. Null if several rows gain nothing.
  lane_group block_group;
  llvm::Function* full = nullptr; ///< Runs `lanes` threads of one row.
  unsigned lanes = 1;
  bool runs_once = false;             ///< If so, the first thread stands for the whole tile.
  bool takes_turns = false;           ///< If so, `full` runs several groups. See turn_taking.h.
  llvm::Function* interior = nullptr; ///< If set, `full` runs only within interior::length.
  llvm::Function* border = nullptr;   ///< If set, runs `lanes` threads anywhere else.
  llvm::Function* rest = nullptr;     ///< Runs up to `rest_lanes`.
  unsigned rest_lanes = 1;

  /// If not 0, a row is this many calls of `full` or of `border`, and small enough to need no loop.
  unsigned unrolled_groups = 0;
  llvm::Function* bound = nullptr; ///< See row_bound::evaluate.
  stream_plan stream;
  llvm::StringRef reason_for_scalar;
  /// Runs one thread, for an extent whose rows have no more than `longest_narrow_row`.
  llvm::Function* narrow = nullptr;
  unsigned longest_narrow_row = 0;
};

/// If `reports` is set, says how each region runs, and gives a remark on each slow operation.
std::vector<row_code> make_row_code(llvm::ArrayRef<llvm::Function*> regions,
                                    const kernel_interface& interface,
                                    const instruction_set& processor, bool reports);

} // namespace hcamp::compiler::cpu
