/// \file
/// Keeps a failure of one of LLVM's back ends from ending the compiler.
#pragma once

#include "ir/kernel.h"

#include <llvm/Support/Error.h>

namespace hcamp::compiler {

/// Runs `compile` in a copy of the process, so nothing that it changes lasts. A fatal error, an
/// error diagnostic in `context` or a crash gives an error that is the same in every run.
llvm::Expected<std::string> compile_in_isolation(llvm::LLVMContext& context,
                                                 llvm::function_ref<std::string()> compile);

/// For a copy of the process. Clang's handlers would remove the output file, and both it and LLVM
/// would print their state.
void fail_quietly(llvm::fatal_error_handler_t on_fatal_error);

/// For `compile` to call: the code needs a function that GPUs do not have.
[[noreturn]] void fail_for_lack_of(llvm::StringRef function);

/// An image's `absence`.
std::string explain_failure(llvm::StringRef back_end, const kernel_interface& interface,
                            llvm::Error failure);

} // namespace hcamp::compiler
