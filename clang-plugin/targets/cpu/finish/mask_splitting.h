/// \file
/// Gives each half of a group that fills two vector registers a mask register of its own.
///
/// A mask register holds 64 lanes, so the back end joins the results of a group's comparisons to
/// combine them, and shifts them apart again for each use. That makes each half wait for the other.
/// Wider groups keep their masks whole, since there are too few mask registers for their pieces.
///
/// Expects: optimised code, since LLVM's optimiser would undo this.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::cpu {

void split_masks(llvm::Function& function, unsigned register_lanes);

} // namespace hcamp::compiler::cpu
