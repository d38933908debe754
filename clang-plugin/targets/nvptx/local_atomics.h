/// \file
/// A GPU has no atomic instructions for a thread's own variables, and needs none.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::nvptx {

/// Gives each atomic update that may be of a local variable a plain twin, chosen by the address.
void lower_local_atomics(llvm::Function& body);

} // namespace hcamp::compiler::nvptx
