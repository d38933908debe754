/// \file
/// Saves instructions that the optimiser's canonical forms would cost a GPU.
///
/// Expects: optimised IR, which no further pass will canonicalise.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::nvptx {

void apply_peepholes(llvm::Function& entry);

} // namespace hcamp::compiler::nvptx
