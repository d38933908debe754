/// \file
/// Merges one thread's accesses to neighbouring scalars, such as the members of a structure, into
/// one access to an array. Widened, that needs shuffles where each member would need a gather.
///
/// Expects and ensures: a normalised region.
#pragma once

#include <llvm/IR/Function.h>

namespace hcamp::compiler::cpu {

/// A merged load reads nothing outside the span of those that it replaces, and a merged store
/// writes exactly what they wrote.
void merge_record_accesses(llvm::Function& region);
bool moves_record(const llvm::Instruction& instruction);

/// Unrolls a loop in which each thread walks along a row of its own, as in a product of a matrix
/// and a vector, so that several iterations make one record. A loop that stores gets a second
/// version, for the threads whose stores may touch what it reaches otherwise.
void unroll_record_loops(llvm::Function& region);
/// Whether the access is in such a loop or in what it leaves over, and its rows are distant.
bool walks_distant_row(const llvm::Instruction& access);

} // namespace hcamp::compiler::cpu
