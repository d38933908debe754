/// \file
/// Shows the targets' remarks on kernels as Clang's own, under `-Rpass=hcamp` and
/// `-Rpass-missed=hcamp`.
#pragma once

namespace clang {
class CompilerInstance;
} // namespace clang

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace hcamp::compiler {

/// Gives whether the user asked for any. The kernels must then keep their line tables.
bool relay_remarks(llvm::LLVMContext& kernels, clang::CompilerInstance& host);

} // namespace hcamp::compiler
