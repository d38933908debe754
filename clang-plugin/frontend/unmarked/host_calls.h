/// \file
/// Settles, after the parse, the calls that lending.h let through: they are fine in a function that
/// only kernels reach, and an error in host code.
#pragma once

#include "frontend/ast/survey.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace hcamp::compiler {

/// `kernel_side` is where kernels start. Gives the symbols of the functions with such calls that
/// the host's code would otherwise define for other files.
std::vector<std::string> check_host_calls(const survey& code,
                                          llvm::ArrayRef<clang::FunctionDecl*> kernel_side);

/// Registers a pass that takes those functions out of the host's code.
void drop_from_host(std::vector<std::string> symbols, llvm::PassBuilder& builder);

} // namespace hcamp::compiler
