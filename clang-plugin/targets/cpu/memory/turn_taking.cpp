#include "targets/cpu/memory/turn_taking.h"

#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "targets/cpu/thread/thread_function.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace hcamp::compiler::cpu {
namespace {

constexpr llvm::StringLiteral turn_mark = "hcamp.turn";

/// Puts all that the loop starts from in variables, so that it can be entered anew.
llvm::SmallVector<llvm::AllocaInst*> demote_state(const llvm::Loop& loop,
                                                  const llvm::DominatorTree& dominators) {
  llvm::SmallVector<llvm::Instruction*> inputs;
  for (auto* above = dominators.getNode(loop.getLoopPreheader()); above->getIDom() != nullptr;
       above = above->getIDom())
    for (llvm::Instruction& value : *above->getBlock())
      if (value.isUsedOutsideOfBlock(above->getBlock()))
        inputs.push_back(&value);
  auto state =
      llvm::map_to_vector(inputs, [](auto* value) { return llvm::DemoteRegToStack(*value); });
  for (llvm::PHINode& phi : llvm::make_early_inc_range(loop.getHeader()->phis()))
    state.push_back(llvm::DemotePHIToStack(&phi));
  llvm::erase(state, nullptr);
  return state;
}

} // namespace

llvm::CallInst* mark_for_turns(const llvm::Loop& loop) {
  llvm::IRBuilder<> builder(loop.getHeader()->getFirstNonPHI());
  return builder.CreateCall(
      loop.getHeader()->getModule()->getOrInsertFunction(turn_mark, builder.getVoidTy()));
}

void take_turns(llvm::Function& wide, unsigned lanes) {
  constexpr unsigned iterations_in_turn = 2;
  constexpr std::uint64_t most_bytes_on_stack = 64 << 10;
  run_passes(wide, "sroa,adce,simplifycfg,loop-simplify");
  llvm::BasicBlock& entry = wide.getEntryBlock();
  llvm::BasicBlock* const start = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  const llvm::DominatorTree dominators(wide);
  const llvm::LoopInfo loops(dominators);
  llvm::Loop* loop = nullptr;
  for (llvm::CallInst* mark : primitive::calls_of(*wide.getParent(), turn_mark)) {
    loop = loops.getLoopFor(mark->getParent());
    mark->eraseFromParent();
  }
  const bool can_pause = loop != nullptr && loop->isOutermost() && loop->isLoopSimplifyForm();
  const auto state =
      can_pause ? demote_state(*loop, dominators) : llvm::SmallVector<llvm::AllocaInst*>();

  // Each pass through `pick` takes the next group that has not finished, round and round.
  llvm::IRBuilder<> builder(entry.getTerminator());
  llvm::Type* const word = builder.getInt64Ty();
  const auto new_variable = [&](llvm::Type* type) {
    return llvm::IRBuilder<>(&entry.front()).CreateAlloca(type);
  };
  llvm::Value* const unfinished = new_variable(word);
  llvm::Value* const turn = new_variable(word);
  llvm::Value* const groups = builder.CreateZExt(wide.getArg(active_lanes), word);
  builder.CreateStore(
      builder.CreateLShr(builder.getInt64(-1), builder.CreateSub(builder.getInt64(64), groups)),
      unfinished);
  builder.CreateStore(builder.getInt64(-1), turn);
  llvm::BasicBlock* const pick = entry.splitBasicBlock(entry.getTerminator());
  builder.SetInsertPoint(pick->getTerminator());
  llvm::Value* const from = builder.CreateAdd(builder.CreateLoad(word, turn), builder.getInt64(1));
  llvm::Value* const left = builder.CreateLoad(word, unfinished);
  llvm::Value* const now = builder.CreateAdd(
      from, builder.CreateBinaryIntrinsic(
                llvm::Intrinsic::cttz,
                builder.CreateIntrinsic(word, llvm::Intrinsic::fshr, {left, left, from}),
                builder.getTrue()));
  builder.CreateStore(now, turn);
  llvm::Value* const group = builder.CreateAnd(now, 63);
  llvm::Value* const offset = builder.CreateNSWMul(builder.CreateTrunc(group, builder.getInt32Ty()),
                                                   builder.getInt32(lanes));
  for (const thread_parameter position : {thread_x, thread_slot}) {
    llvm::Value* const own = builder.CreateNSWAdd(wide.getArg(position), offset);
    wide.getArg(position)->replaceUsesWithIf(
        own, [&](const llvm::Use& use) { return use.getUser() != own; });
  }

  llvm::Value* const others =
      builder.CreateXor(left, builder.CreateShl(builder.getInt64(1), group));
  for (llvm::BasicBlock* block : llvm::to_vector(llvm::make_pointer_range(wide)))
    if (llvm::Instruction* const end = block->getTerminator(); llvm::isa<llvm::ReturnInst>(end)) {
      llvm::IRBuilder<>(end).CreateStore(others, unfinished);
      llvm::BasicBlock* const finished = block->splitBasicBlock(end);
      llvm::ReplaceInstWithInst(
          block->getTerminator(),
          llvm::BranchInst::Create(finished, pick, builder.CreateIsNull(others)));
    }

  auto* const frame = llvm::StructType::get(
      wide.getContext(),
      llvm::map_to_vector(state, std::mem_fn(&llvm::AllocaInst::getAllocatedType)));
  llvm::Type* const frames = llvm::ArrayType::get(frame, groups_in_turns(lanes));
  if (!can_pause || wide.getDataLayout().getTypeAllocSize(frames) > most_bytes_on_stack)
    return;
  llvm::Value* const own = builder.CreateInBoundsGEP(frame, new_variable(frames), group);
  for (const auto& [field, variable] : llvm::enumerate(state))
    primitive::replace(*variable, builder.CreateStructGEP(frame, own, field));
  llvm::Value* const iterations = new_variable(word);
  builder.CreateStore(builder.getInt64(0), iterations);
  llvm::BasicBlock* const header = loop->getHeader();
  llvm::BasicBlock* const latch = llvm::SplitEdge(loop->getLoopLatch(), header);
  llvm::ReplaceInstWithInst(
      pick->getTerminator(),
      llvm::BranchInst::Create(start, header, builder.CreateICmpULT(now, builder.getInt64(64))));
  builder.SetInsertPoint(latch->getTerminator());
  llvm::Value* const done =
      builder.CreateAdd(builder.CreateLoad(word, iterations), builder.getInt64(1));
  builder.CreateStore(done, iterations);
  llvm::ReplaceInstWithInst(
      latch->getTerminator(),
      llvm::BranchInst::Create(pick, header,
                               builder.CreateICmpEQ(done, builder.getInt64(iterations_in_turn))));
}

} // namespace hcamp::compiler::cpu
