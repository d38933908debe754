/// \file
/// Carries what the targets have made of a kernel from one copy of the process to another.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler {

/// Gives nothing if the interface differs from `before` in a field that is not carried. The kernel
/// must then be compiled where its result is needed.
std::string pack_result(compiled_kernel& result, const kernel_interface& before);

/// `result` starts with that interface. Gives false if nothing was packed.
bool unpack_result(llvm::StringRef packed, compiled_kernel& result, llvm::LLVMContext& context);

} // namespace hcamp::compiler
