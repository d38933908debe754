/// \file
/// A barrier at the end of a loop is followed by the loop's test, which every group of lanes would
/// repeat. This pass adds a barrier wherever such a choice leads to work. The choice then runs once
/// for the tile, and each region after it does one job with counters that are known in advance.
///
/// Expects: a normalised thread function. Ensures: the same.
#pragma once

#include <llvm/IR/Function.h>

namespace hcamp::compiler::cpu {

void separate_steering(llvm::Function& body);

/// Whether the region changes nothing but the values that the tile shares.
bool only_steers(const llvm::Function& region);

} // namespace hcamp::compiler::cpu
