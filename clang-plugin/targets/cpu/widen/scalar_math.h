/// \file
/// Gives a math function one result for one argument, wherever in the launch a thread is.
///
/// A row's last threads, a value that all lanes share and a region that stays scalar would
/// otherwise get the C library's result, and the others that of vector_math.h.
#pragma once

#include "targets/cpu/isa/instruction_set.h"

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::cpu {

/// Expects a function that is widened, or stays scalar for good. The scalar target keeps the C
/// library's functions, except those that exceed their bounds.
void match_scalar_math(llvm::Function& function, const instruction_set& processor);

} // namespace hcamp::compiler::cpu
