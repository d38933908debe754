/// \file
/// How a region runs on one instruction set. The planner decides all of it from one analysis, and
/// changes nothing in the region; emit/row_code.h carries it out.
#pragma once

#include "ir/kernel.h"
#include "targets/cpu/memory/panels.h"
#include "targets/cpu/memory/prefetching.h"
#include "targets/cpu/memory/streaming.h"
#include "targets/cpu/plan/estimate.h"
#include "targets/cpu/regions/thread_guards.h"
#include "targets/cpu/wavefronts/wavefront_loop.h"
#include "targets/cpu/widen/wide_builder.h"

namespace hcamp::compiler::cpu {

/// Each kind of group runs what the ones before it leave over of a row.
struct region_plan {
  bool runs_once = false;                   ///< The first thread stands for the whole tile.
  std::optional<wavefront_plan> wavefronts; ///< If set, each group is a wavefront.
  estimate cost;
  llvm::StringRef reason_for_scalar;
  bool vectorises_loops = false; ///< See own_loops.h.

  std::optional<lane_group> block; ///< Spans several rows, or runs down the columns.
  panel_plan panel;                ///< For the blocks, if it has loads.
  bool has_full_groups = true;
  unsigned lanes = 1;
  /// If not 0, a row is this many groups, and small enough to need no loop.
  unsigned unrolled_groups = 0;
  unsigned unrolled_rows = 0; ///< The same, for the rows of a tile.
  /// If set, full groups run only between a row's borders. See interior.h.
  llvm::Function* interior_length = nullptr;
  /// Of the code that they run there. The turns, the stream and the prefetches belong to that.
  std::shared_ptr<region_analysis> inside;
  /// What they leave there gets a partial group of the full width.
  bool has_inner_rest = false;
  /// A long stretch of borders gets a version of the full width. Otherwise it runs as a rest.
  bool has_border_groups = false;
  /// The fewest threads that run as a border.
  unsigned border_lanes = 0;
  /// The borders lie alike in all rows, so a band of rows passes each one together.
  bool has_bands = false;
  unsigned rest_lanes = 0;
  /// An extent whose rows are no longer than this runs one thread at a time.
  unsigned longest_narrow_row = 0;

  row_bound bound;
  const llvm::Loop* turns = nullptr; ///< See turn_taking.h.
  stream_plan stream;
  std::vector<prefetch> prefetches;
  std::vector<prefetch> border_prefetches;
};

panel_plan plan_panel(const region_analysis& analysis, const kernel_interface& interface);

struct region_role {
  bool shares_tile;      ///< The kernel has other regions.
  bool is_for_cut_tiles; ///< Those are few, so one partial group serves them.
};
region_plan plan_region(region_analysis& analysis, region_role role,
                        const kernel_interface& interface, const instruction_set& processor);

/// What is decided before the kernel is cut at its barriers.
struct kernel_plan {
  bool has_panel = false;
  std::vector<prefetch> prefetches;
};

kernel_plan plan_kernel(region_analysis& analysis, const kernel_interface& interface);

/// Continues "the kernel ", for `-Rpass=hcamp`.
std::string describe(const region_plan& plan, const instruction_set& processor);

/// All of it, a line for each decision.
llvm::raw_ostream& operator<<(llvm::raw_ostream& stream, const region_plan& plan);

} // namespace hcamp::compiler::cpu
