/// \file
/// A program with short rows gives each of them a run of 16 or 32 lanes, and shuffles within that.
/// Such runs need not run together, and within one, `index / 16` is the same for all lanes.
///
/// Expects: a function for a full wavefront, simplified after separate_lane.
#pragma once

#include <llvm/IR/Argument.h>

namespace hcamp::compiler {

/// The width of the runs, or that of the wavefront if the function has none.
unsigned width_of_runs(llvm::Argument& lane);

/// `lane` comes to count within a run, and `run`, which has had no use, to count the runs.
void split_into_runs(llvm::Argument& lane, llvm::Argument& run, unsigned width);

} // namespace hcamp::compiler
