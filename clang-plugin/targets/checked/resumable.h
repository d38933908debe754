/// \file
/// Makes a kernel a function that the runtime calls for one thread, from one pause to the next.
///
/// Unlike the CPU target's regions, that leaves the order of the threads to the runtime, and each
/// thread's variables in one frame.
#pragma once

#include "targets/checked/code_description.h"
#include "targets/checked/debug_variables.h"

namespace hcamp::compiler::checker {

struct tile_layout {
  llvm::DenseMap<const llvm::GlobalVariable*, std::uint64_t> offsets;
  std::uint32_t bytes = 0; ///< Dynamic memory starts here.
};

/// Places the user's tile variables. Dynamic memory starts where it does in an unchecked build,
/// if it can.
tile_layout lay_out_tile_variables(llvm::Module& module, const debug_variables& variables,
                                   const kernel_interface& unchecked,
                                   code_description& description);

/// Ensures: the thread's position and its tile's memory come from the hcamp_check_thread. Tile
/// variables that `tile` lacks are taken for those of wavefront exchanges.
void read_thread_state(kernel_module& kernel, const tile_layout& tile, debug_variables& variables,
                       code_description& description);

/// Expects: pauses in place of barriers. No optimiser may follow.
/// Ensures: the body is a hcamp_checked_code::run.
void make_resumable(kernel_module& kernel, debug_variables& variables,
                    code_description& description);

} // namespace hcamp::compiler::checker
