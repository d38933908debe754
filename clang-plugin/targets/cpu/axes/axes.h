/// \file
/// Gives a kernel without barriers the axes that suit lanes and rows, however it was launched.
///
/// Expects: a thread function that still has its locals.
#pragma once

#include "targets/cpu/thread/region_analysis.h"

namespace hcamp::compiler::cpu {

/// How the launch's boxes become those of the function.
struct launch_axes {
  bool joins_tiles = false;
  unsigned lane_axis = 0; ///< The launch's axis that has changed places with x.
  /// If set, the launch's one axis is cut into rows of this length. Takes the function's
  /// parameters.
  llvm::Function* row_length = nullptr;
};

/// Tries the passes below. `interface` then describes the function, and not the launch.
launch_axes choose_axes(llvm::Function& body, kernel_interface& interface);

/// If the kernel uses only global indices, its tiles mean nothing. Gives whether it is untiled now.
bool join_tiles(llvm::Function& body, kernel_interface& interface);

/// Makes the axis along which most data lies x. Gives that axis.
unsigned swap_axes(llvm::Function& body, unsigned rank);

/// For a loop that indexes by `i / n` and `i % n`: makes these y and x. Gives the row_length.
llvm::Function* cut_into_rows(llvm::Function& body);

} // namespace hcamp::compiler::cpu
