/// \file
/// In a launch whose written views overlap no others, the rest cannot change. Loads from those may
/// move past stores and out of loops.
#pragma once

#include "analysis/accesses.h"
#include "ir/kernel.h"

namespace hcamp::compiler::nvptx {

/// Whether the kernel writes global memory through its views alone, so that a launch can tell.
bool writes_only_views(const access_analysis& kernel, const kernel_interface& interface);

bool loads_read_only_view(const llvm::Instruction& instruction, const kernel_interface& interface);

void mark_read_only_loads(llvm::Function& body, const kernel_interface& interface);

} // namespace hcamp::compiler::nvptx
