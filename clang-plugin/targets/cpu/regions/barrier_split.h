/// \file
/// Cuts a thread function into regions: one for each stretch of code between barriers.
///
/// Expects: a normalised thread function without allocas.
/// Ensures: no barrier remains. Each region is a thread function that runs from the start or from
/// one barrier to the next. Of a value that crosses a barrier there is one copy if the whole tile
/// agrees on it; otherwise it is recomputed if that is cheap, or has a slot for each thread.
#pragma once

#include "analysis/shape_analysis.h"
#include "targets/cpu/thread/scratch_memory.h"

namespace hcamp::compiler::cpu {

/// Follows every region's number.
constexpr std::uint32_t no_region = 0x7fffffff;

/// Tiles that are cut short do not count here.
enum class kept_kind : std::uint8_t { same_in_all_tiles, tile_length, own };

struct region_set {
  /// Nothing unless the instruction loads a field of `kept`.
  std::optional<kept_kind> kind_read_by(const llvm::Instruction& instruction) const;

  std::vector<llvm::Function*> regions; ///< Every thread starts in the first.
  /// For each region, those that can run next.
  std::vector<llvm::SmallVector<unsigned>> followers;
  /// What kept_before and kept_after point to. A region stores the number of the next in field 0,
  /// unless threads may disagree about that.
  llvm::StructType* kept = nullptr;
  /// If they may, as when some return early: the offset of each thread's next region, as int32_t.
  /// A region does nothing for a thread that is waiting for another.
  std::optional<std::uint64_t> next_region_of_thread;
  /// Whether all threads of all whole tiles go through the same regions.
  bool tiles_stay_together = false;
  std::vector<kept_kind> kinds = {kept_kind::same_in_all_tiles}; ///< For each field of `kept`.
  bool may_run_any = false; ///< Any region can run next, not only the followers.
};

/// What is uniform here is the same for all threads of a tile.
shape_analysis analyse_tile(const llvm::Function& body, const control_flow& flow);

/// The regions replace the kernel's body.
region_set split_at_barriers(kernel_module& kernel, scratch_layout& layout);

} // namespace hcamp::compiler::cpu
