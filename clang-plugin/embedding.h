/// \file
/// Adds the compiled kernels, their descriptors and their registration to the host's module.
#pragma once

#include "lowering/kernel.h"

#include <functional>

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace hcamp::compiler {

/// The result registers a pass that runs after the host's optimisations and instrumentation have
/// had their say. It does not depend on the kernels' LLVM context.
std::function<void(llvm::PassBuilder&)> make_embedder(std::vector<compiled_kernel> kernels);

} // namespace hcamp::compiler
