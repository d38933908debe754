/// \file
/// Merges one thread's accesses to neighbouring scalars, such as the members of a structure, into
/// one access to an array. Widened, that needs shuffles where each member would need a gather.
///
/// Expects: a normalised region.
/// Ensures: a merged load reads nothing outside the span of those that it replaces, and a merged
/// store writes exactly what they wrote.
#pragma once

#include "analysis/records.h"

namespace hcamp::compiler::cpu {

void merge_record_accesses(llvm::Function& region);

/// Whether this is such a merged access.
bool moves_record(const llvm::Instruction& instruction);

} // namespace hcamp::compiler::cpu
