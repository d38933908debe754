/// \file
/// The commonest `float` functions as polynomials in place, for one value or a vector. A call of a
/// library would spill every live register, and could not overlap with its neighbours.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler {

/// What the polynomials need of a target.
struct math_target {
  using emitter = llvm::function_ref<llvm::Value*()>;

  llvm::IRBuilder<>& builder;
  bool has_fused_multiply_add;
  /// Emits a branch on whether the condition holds in all elements, as it nearly always does.
  std::function<llvm::Value*(llvm::Value* condition, emitter likely, emitter unlikely)> if_all;
  /// `x` times 2 to a whole `power`, if the target has an instruction for that.
  std::function<llvm::Value*(llvm::Value* x, llvm::Value* power)> scale = nullptr;
};

/// `name` is that of the `double` function. Gives null if it has no inline form.
/// `call_library` serves for arguments that the polynomial does not cover. Without a fused
/// multiply-add, the results meet only the bounds of fast_math.
llvm::Value* expand_math(const math_target& target, llvm::StringRef name, llvm::Value* x,
                         math_target::emitter call_library);

/// `fmod`, exactly. Gives null if the target has no fused multiply-add.
llvm::Value* expand_remainder(const math_target& target, llvm::Value* x, llvm::Value* y,
                              math_target::emitter call_library);

} // namespace hcamp::compiler
