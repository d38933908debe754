/// \file
/// Undoes spellings that hide an address's stride.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::cpu {

/// Unrolls the levels of a small tree or scan whose threads reach neighbouring elements. Every
/// stride is then a constant, and the tile can stay in registers.
///
/// Expects: a flat kernel whose thread indices still have their ranges.
void unroll_levels(kernel_module& kernel);

/// Loads every captured value once, at the start. A load that both sides of a branch made would
/// hide behind a phi that all threads have the same value. And with the loads out of the way, the
/// branches of a function that clamps or mirrors an index become selects.
///
/// Expects: a thread function.
void unite_captured_values(kernel_module& kernel);

/// LLVM turns `c ? a[i] : b[i]` into one load from a chosen address, which would be widened to a
/// gather. This gives each side of such a choice an access of its own.
///
/// Expects and ensures: a normalised thread function.
void split_chosen_addresses(llvm::Function& body);

} // namespace hcamp::compiler::cpu
