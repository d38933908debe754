/// \file
/// Has a checked file's host code tell the runtime of the memory that it frees, which a view may
/// still name.
#pragma once

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace hcamp::compiler::checker {

/// Registers a pass over the host's module.
void announce_frees(llvm::PassBuilder& builder);

} // namespace hcamp::compiler::checker
