/// \file
/// Lets LLVM's optimiser tell the objects in the scratch memory apart, and know that they end with
/// the call, by making each a local variable for as long as it runs.
///
/// Expects: an entry into which the regions have been inlined, and nothing else done.
#pragma once

#include "targets/cpu/thread/scratch_memory.h"

namespace hcamp::compiler::cpu {

void with_scratch_as_locals(llvm::Function& entry, const scratch_layout& layout,
                            llvm::function_ref<void()> optimise);

} // namespace hcamp::compiler::cpu
