#include "lowering/openmp.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace hcamp::compiler {
namespace {

/// What a call gives in a team of one, if that is all it does.
std::optional<int> lone_answer(llvm::StringRef name, bool is_in_region) {
  // Outside a region, these are meant to keep the kernel's threads apart, and could not.
  const std::optional<int> within_team = is_in_region ? std::optional(0) : std::nullopt;
  return llvm::StringSwitch<std::optional<int>>(name)
      .Cases("__kmpc_critical", "__kmpc_critical_with_hint", "omp_get_thread_num", within_team)
      .Cases("omp_get_num_threads", "omp_get_max_threads", "__kmpc_master", "__kmpc_single", 1)
      .Cases("__kmpc_reduce", "__kmpc_reduce_nowait", 1)
      .Cases("omp_in_parallel", "__kmpc_global_thread_num", "__kmpc_barrier", "__kmpc_ordered", 0)
      .Cases("__kmpc_serialized_parallel", "__kmpc_copyprivate", "__kmpc_for_static_fini", 0)
      .Cases("__kmpc_push_num_threads", "__kmpc_push_proc_bind", "__kmpc_dispatch_deinit", 0)
      .StartsWith("__kmpc_dispatch_fini", 0)
      .StartsWith("__kmpc_end_", 0)
      .Default(std::nullopt);
}

class team_of_one {
public:
  explicit team_of_one(llvm::Function& function)
      : function_(function), builder_(function.getContext()) {}

  void serialise() {
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function_))) {
      auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || call->getCalledFunction() == nullptr ||
          !call->getCalledFunction()->isDeclaration())
        continue;
      builder_.SetInsertPoint(call);
      if (replace(*call))
        call->eraseFromParent();
    }
  }

private:
  /// The positions of arguments are those of LLVM's OpenMP runtime.
  bool replace(llvm::CallInst& call) {
    const llvm::StringRef name = call.getCalledFunction()->getName();
    if (const std::optional<int> answer = lone_answer(name, is_openmp_region(function_))) {
      if (!call.use_empty())
        call.replaceAllUsesWith(llvm::ConstantInt::get(call.getType(), *answer));
    } else if (name == "__kmpc_masked") {
      call.replaceAllUsesWith(
          builder_.CreateZExt(builder_.CreateIsNull(call.getArgOperand(2)), call.getType()));
    } else if (name == "__kmpc_flush") {
      builder_.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent);
    } else if (name == "__kmpc_fork_call") {
      run_region(call);
    } else if (name.starts_with("__kmpc_for_static_init")) {
      take_whole_loop(call);
    } else if (name.starts_with("__kmpc_dispatch_init")) {
      open_loop(call);
    } else if (name.starts_with("__kmpc_dispatch_next") && is_pending_ != nullptr) {
      hand_out_loop(call);
    } else {
      return false;
    }
    return true;
  }

  llvm::AllocaInst* variable_holding(llvm::Value* value) {
    llvm::AllocaInst* const variable =
        llvm::IRBuilder<>(&function_.getEntryBlock().front()).CreateAlloca(value->getType());
    builder_.CreateStore(value, variable);
    return variable;
  }

  void run_region(llvm::CallInst& fork) {
    llvm::Value* const thread = variable_holding(builder_.getInt32(0));
    llvm::SmallVector<llvm::Value*> arguments = {thread, thread};
    llvm::append_range(arguments, llvm::drop_begin(fork.args(), 3));
    builder_.CreateCall(llvm::cast<llvm::Function>(fork.getArgOperand(2)), arguments);
  }

  /// The bounds arrive as those of the whole loop, which starts at 0.
  void take_whole_loop(llvm::CallInst& start) {
    llvm::Value* const step = start.getArgOperand(7);
    llvm::Value* const last = builder_.CreateLoad(step->getType(), start.getArgOperand(5));
    builder_.CreateStore(builder_.getInt32(1), start.getArgOperand(3));
    builder_.CreateStore(builder_.CreateAdd(last, step), start.getArgOperand(6));
  }

  void open_loop(llvm::CallInst& start) {
    first_ = variable_holding(start.getArgOperand(3));
    last_ = variable_holding(start.getArgOperand(4));
    is_pending_ = variable_holding(builder_.getInt32(1));
  }

  /// Such loops cannot nest in one function, so the call belongs to the latest.
  void hand_out_loop(llvm::CallInst& next) {
    const auto value_of = [&](llvm::AllocaInst* variable) {
      return builder_.CreateLoad(variable->getAllocatedType(), variable);
    };
    builder_.CreateStore(builder_.getInt32(1), next.getArgOperand(2));
    builder_.CreateStore(value_of(first_), next.getArgOperand(3));
    builder_.CreateStore(value_of(last_), next.getArgOperand(4));
    next.replaceAllUsesWith(value_of(is_pending_));
    builder_.CreateStore(builder_.getInt32(0), is_pending_);
  }

  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  llvm::AllocaInst* first_ = nullptr;
  llvm::AllocaInst* last_ = nullptr;
  llvm::AllocaInst* is_pending_ = nullptr;
};

/// A kernel's lanes are its threads, so a `simd` loop's demand to be vectorised is void.
void drop_simd_hints(llvm::Function& function) {
  for (llvm::BasicBlock& block : function)
    if (llvm::MDNode* const loop = block.getTerminator()->getMetadata(llvm::LLVMContext::MD_loop))
      block.getTerminator()->setMetadata(
          llvm::LLVMContext::MD_loop,
          llvm::makePostTransformationMetadata(
              function.getContext(), loop, {"llvm.loop.vectorize.", "llvm.loop.parallel_accesses"},
              {}));
}

} // namespace

void serialise_openmp(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration())
      continue;
    team_of_one(function).serialise();
    // A reduction's ways for larger teams may hold what no kernel can do.
    llvm::removeUnreachableBlocks(function);
    drop_simd_hints(function);
  }
}

llvm::StringRef openmp_offence(const llvm::Function& callee) {
  if (callee.getName().starts_with("__kmpc_critical"))
    return "has an OpenMP critical section outside a parallel region, which cannot keep a kernel's "
           "threads apart; use '#pragma omp atomic' or an atomic function";
  if (callee.getName().starts_with("__kmpc_"))
    return "has an OpenMP directive that works only on the host; give the function an overload "
           "for kernels";
  return {};
}

} // namespace hcamp::compiler
