/// \file
/// Undoes two of the optimiser's canonical forms, each of which costs a GPU instructions.
///
/// Expects: optimised IR, which no further pass will canonicalise.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::nvptx {

void apply_peepholes(llvm::Function& entry);

} // namespace hcamp::compiler::nvptx
