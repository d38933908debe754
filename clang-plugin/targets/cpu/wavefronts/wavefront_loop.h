/// \file
/// Runs a region that has exchanges or steps with one wavefront in each group of lanes.
///
/// A wavefront that is full and lies as lanes_in_tile_row expects has a version of its own, in
/// which a lane's number is a constant and what follows from the wavefront's number is uniform.
#pragma once

#include "ir/kernel.h"
#include "targets/cpu/isa/instruction_set.h"

namespace hcamp::compiler::cpu {

struct wavefront_plan {
  std::optional<unsigned> row_lanes; ///< Of that version, if there is one.
  bool has_own_slots = false;        ///< Threads keep values for other regions.
};

/// Gives a function with the region's parameters that runs all the threads of a tile.
llvm::Function* run_by_wavefronts(llvm::Function& region, const wavefront_plan& plan,
                                  const kernel_interface& interface,
                                  const instruction_set& processor, bool reports);

} // namespace hcamp::compiler::cpu
