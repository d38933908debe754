/// \file
/// Gives a kernel the form in which the CPU target works on it: a function that runs one thread
/// and is told its position by parameters.
///
/// Ensures: barriers and dynamic tile memory are the only primitives left. Integer division by
/// zero does not trap, as on a GPU. Small block copies are loads and stores, which can be widened.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::cpu {

/// The parameters of a thread function, and of the regions that are cut from it.
enum thread_parameter : unsigned {
  argument_block,
  scratch_memory,
  kept_before, ///< Values that a tile's threads share, as they were when the region began.
  kept_after,  ///< Where the region leaves them for the next.
  thread_x,
  thread_y,
  thread_z,
  tile_x,
  tile_y,
  tile_z,
  thread_slot,  ///< Selects this thread's part of the scratch memory. Steps with thread_x.
  active_lanes, ///< Tells a widened partial region how many threads to run.
  row_slots,    ///< How far thread_slot steps with thread_y, for a region widened over rows.
  output_path,  ///< The launch's store_path.
  run_start,    ///< For the interior: thread_x of the first thread after the last border.
  thread_parameter_count
};

void make_thread_function(kernel_module& kernel);

/// Marks the tile's own lengths, which only a tile that is cut short does not share with all
/// others.
constexpr llvm::StringLiteral tile_length_mark = "hcamp.tile_length";
void mark_tile_lengths(llvm::Function& body, const kernel_interface& interface);

/// Answers the primitives that ask for the position with the function's parameters.
void bind_positions(llvm::Function& function);

} // namespace hcamp::compiler::cpu
