/// \file
/// The passes over the host's own code, which make a view as quick to index as a pointer.
#pragma once

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace hcamp::compiler::host {

/// They run from -O2 on, between the inliner and the vectoriser.
void add_passes(llvm::PassBuilder& builder);

} // namespace hcamp::compiler::host
