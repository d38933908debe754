/// \file
/// Keeps an optimiser from reading back what a store out of range did not write.
///
/// An optimiser replaces a load by the value that was just stored there. So the kernel stores an
/// echo of each value: a call that gives the value if its address is in range, and zero if not.
#pragma once

#include <llvm/IR/Function.h>

namespace hcamp::compiler::ranges {

/// Expects: a flat kernel whose locals are in registers where they can be.
void add_echoes(llvm::Function& body);

/// Its operands are those of its store.
bool is_echo(const llvm::Instruction& instruction);

/// Leaves only the echoes that have taken the place of a load.
void drop_unused_echoes(llvm::Function& body);

/// Replaces each echo that is left by its value.
void drop_echoes(llvm::Function& body);

} // namespace hcamp::compiler::ranges
