/// \file
/// Spells out what LLVM's NVPTX back end cannot select, or would call a library for.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::nvptx {

/// Expects the optimised kernel, since the optimiser could form such operations anew.
void expand_missing_operations(kernel_module& kernel);

} // namespace hcamp::compiler::nvptx
