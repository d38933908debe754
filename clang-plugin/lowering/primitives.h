/// \file
/// The functions without a body that the headers call in kernels, and each target replaces.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace hcamp::compiler::primitive {

constexpr llvm::StringLiteral prefix = "__hcamp_";
/// `int (int axis)`: the global index if untiled, the index within the tile if tiled.
constexpr llvm::StringLiteral thread = "__hcamp_thread";
/// `int (int axis)`: the tile's number.
constexpr llvm::StringLiteral tile = "__hcamp_tile";
constexpr llvm::StringLiteral barrier = "__hcamp_barrier";
constexpr llvm::StringLiteral dynamic_tile_memory = "__hcamp_dynamic_tile_memory";
/// `hcamp_log* ()`
constexpr llvm::StringLiteral log = "__hcamp_log";
/// `void ()`: ends the thread. The call's attribute of the same name holds the reason.
constexpr llvm::StringLiteral stop = "__hcamp_stop";
/// Followed by a function's name: its approximate `float` version.
constexpr llvm::StringLiteral fast_math_prefix = "__hcamp_fast_";

inline llvm::SmallVector<llvm::CallInst*> calls_of(llvm::Module& module, llvm::StringRef name) {
  llvm::SmallVector<llvm::CallInst*> calls;
  if (llvm::Function* const function = module.getFunction(name))
    for (llvm::User* user : function->users())
      calls.push_back(llvm::cast<llvm::CallInst>(user));
  return calls;
}

inline llvm::CallInst* first_call_of(llvm::Module& module, llvm::StringRef name) {
  llvm::Function* const function = module.getFunction(name);
  return function != nullptr && !function->use_empty()
             ? llvm::cast<llvm::CallInst>(function->user_back())
             : nullptr;
}

inline unsigned axis_of(const llvm::CallInst& call) {
  return static_cast<unsigned>(
      llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue());
}

inline void replace(llvm::Instruction& instruction, llvm::Value* replacement) {
  instruction.replaceAllUsesWith(replacement);
  instruction.eraseFromParent();
}

} // namespace hcamp::compiler::primitive
