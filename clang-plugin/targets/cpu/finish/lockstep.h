/// \file
/// Keeps a wide value's registers in step. LLVM's machine scheduler saves registers by finishing
/// one register's chain of operations before it starts the next, which leaves the processor waiting
/// for each result. In the order of the IR, neighbouring instructions are independent.
#pragma once

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace hcamp::compiler::cpu {

/// For the context in which machine code is made. The program's own functions are not affected.
void keep_kernels_in_lockstep(llvm::LLVMContext& context);

} // namespace hcamp::compiler::cpu
