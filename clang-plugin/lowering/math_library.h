/// \file
/// What the GPU targets share in giving math its code: the hardware's approximate instructions for
/// fast_math, and a vendor's library of bitcode for the rest.
#pragma once

#include "lowering/math_functions.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/Error.h>

namespace hcamp::compiler {

/// Each takes and gives one `float`.
struct approximate_instructions {
  llvm::Intrinsic::ID sqrt, rsqrt, sin, cos, exp2, log2;
};

/// Builds what takes the place of one operation.
class library_call : public llvm::IRBuilder<> {
public:
  library_call(llvm::Instruction& replaced, math_function needed);

  /// Calls the library's function with `arguments`.
  llvm::Value* call(const llvm::Twine& symbol, llvm::Type* result);
  /// Adds an argument that points to a new local variable, and gives that.
  llvm::Value* add_output(llvm::Type* type);

  const llvm::Instruction& operation;
  const math_function function;
  llvm::SmallVector<llvm::Value*> arguments;
};

/// `translate` gives the operation's value, or null if it has none. The back end itself handles the
/// intrinsic `native`. Gives whether the library is needed.
bool call_math_library(llvm::Function& body, const approximate_instructions& hardware,
                       llvm::Intrinsic::ID native,
                       llvm::function_ref<llvm::Value*(library_call&)> translate);

/// Adds the definitions that the module calls.
llvm::Error link_math_library(llvm::Module& module, llvm::StringRef path);
void link_math_library(llvm::Module& module, std::unique_ptr<llvm::Module> library);

} // namespace hcamp::compiler
