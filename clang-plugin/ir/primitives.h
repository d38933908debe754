/// \file
/// The functions without a body that the headers call in kernels, and each target replaces.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace hcamp::compiler::primitive {

constexpr llvm::StringLiteral prefix = "__hcamp_";
/// `int (int axis)`: the global index if untiled, the index within the tile if tiled.
constexpr llvm::StringLiteral thread = "__hcamp_thread";
/// `int (int axis)`: the tile's number.
constexpr llvm::StringLiteral tile = "__hcamp_tile";
/// `int (int axis)`, both. An untiled launch has tiles of size 0.
constexpr llvm::StringLiteral extent = "__hcamp_extent";
constexpr llvm::StringLiteral tile_size = "__hcamp_tile_size";
constexpr llvm::StringLiteral barrier = "__hcamp_barrier";
constexpr llvm::StringLiteral tile_memory = "__hcamp_tile_memory";
constexpr llvm::StringLiteral dynamic_tile_memory = "__hcamp_dynamic_tile_memory";
constexpr llvm::StringLiteral static_tile_bytes = "__hcamp_static_tile_bytes";
constexpr llvm::StringLiteral dynamic_tile_bytes = "__hcamp_dynamic_tile_bytes";
/// The headers' primitives.h describes these four.
constexpr llvm::StringLiteral lane = "__hcamp_lane";
constexpr llvm::StringLiteral read_lane = "__hcamp_read_lane";
constexpr llvm::StringLiteral ballot = "__hcamp_ballot";
constexpr llvm::StringLiteral last_sender = "__hcamp_last_sender";
/// `void ()`: the accesses of a wavefront's lanes do not move past it. See whole_wavefronts.h.
constexpr llvm::StringLiteral step = "__hcamp_step";
/// An attribute of a function whose threads are the lanes of one wavefront.
constexpr llvm::StringLiteral in_one_wavefront = "hcamp.in_one_wavefront";
/// `hcamp_log* ()`
constexpr llvm::StringLiteral log = "__hcamp_log";
/// `void ()`: ends the thread. The call's attribute of the same name holds the reason.
constexpr llvm::StringLiteral stop = "__hcamp_stop";
/// `void ()`: the thread has found an index of a texture to be out of range.
constexpr llvm::StringLiteral outside = "__hcamp_outside";
/// The headers' primitives.h describes these two. See lowering/sample_marks.h.
constexpr llvm::StringLiteral texture = "__hcamp_texture";
constexpr llvm::StringLiteral sample = "__hcamp_sample";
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

inline bool calls(const llvm::Value& value, llvm::StringRef name) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}

inline bool is_exchange(const llvm::Instruction& instruction) {
  return calls(instruction, read_lane) || calls(instruction, ballot) ||
         calls(instruction, last_sender);
}

inline bool is_for_wavefront(const llvm::Instruction& instruction) {
  return is_exchange(instruction) || calls(instruction, step);
}

inline void add_barrier(llvm::IRBuilder<>& builder) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::CallInst* const call =
      builder.CreateCall(module.getOrInsertFunction(barrier, builder.getVoidTy()));
  call->setConvergent();
  call->setDoesNotThrow();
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
