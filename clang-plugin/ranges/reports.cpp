#include "ranges/reports.h"

#include "ir/primitives.h"
#include "ranges/marks.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace hcamp::compiler::ranges {
namespace {

/// A value that lived across it would need a place for each thread.
bool waits_for_others(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == primitive::barrier;
}

llvm::Value* load_flag_address(llvm::Function& body, kernel_interface& interface) {
  interface.range_flag_offset = llvm::alignTo(interface.argument_bytes, sizeof(void*));
  interface.argument_bytes = interface.range_flag_offset + sizeof(void*);
  body.addDereferenceableParamAttr(0, interface.argument_bytes);
  llvm::IRBuilder<> builder(&*body.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  llvm::LoadInst* const address = builder.CreateLoad(
      builder.getPtrTy(), builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), body.getArg(0),
                                                             interface.range_flag_offset));
  address->setMetadata(llvm::LLVMContext::MD_invariant_load,
                       llvm::MDNode::get(body.getContext(), {}));
  return address;
}

class gatherer {
public:
  explicit gatherer(llvm::Function& body) : body_(body), dominators_(body), loops_(dominators_) {
    for (llvm::BasicBlock& block : body) {
      llvm::Instruction* end = block.getTerminator();
      for (llvm::Instruction& instruction : llvm::reverse(block))
        ends_of_stretches_[&instruction] = end = waits_for_others(instruction) ? &instruction : end;
      if (!end->isTerminator())
        for (const llvm::Loop* loop = loops_.getLoopFor(&block); loop != nullptr;
             loop = loop->getParentLoop())
          waiting_loops_.insert(loop);
    }
    llvm::IRBuilder<> builder(&body.getEntryBlock().front());
    inside_in_loop_ = builder.CreateAlloca(builder.getInt1Ty());
    builder.CreateStore(builder.getTrue(), inside_in_loop_);
  }

  void add(const outcome& next) {
    const llvm::Loop* outermost = nullptr;
    for (const llvm::Loop* loop = loops_.getLoopFor(next.place->getParent());
         loop != nullptr && !waiting_loops_.contains(loop); loop = loop->getParentLoop())
      outermost = loop;
    if (outermost == nullptr)
      return stretches_[ends_of_stretches_.lookup(next.place)].push_back(next);
    tested_loops_.insert(outermost);
    llvm::IRBuilder<> builder(next.place);
    builder.CreateStore(
        builder.CreateAnd(builder.CreateLoad(builder.getInt1Ty(), inside_in_loop_), next.is_inside),
        inside_in_loop_);
  }

  void report(llvm::Value* flag) {
    llvm::SmallVector<outcome> verdicts;
    for (const auto& [end, outcomes] : stretches_) {
      llvm::Value* all_inside = nullptr;
      for (const outcome& next : outcomes)
        all_inside = all_inside == nullptr
                         ? next.is_inside
                         : llvm::IRBuilder<>(next.place).CreateAnd(all_inside, next.is_inside);
      verdicts.push_back({end, all_inside});
    }
    for (const llvm::Loop* loop : tested_loops_) {
      llvm::SmallVector<llvm::BasicBlock*> exits;
      loop->getUniqueExitBlocks(exits);
      for (llvm::BasicBlock* exit : exits) {
        llvm::IRBuilder<> builder(&*exit->getFirstInsertionPt());
        llvm::Value* const all_inside = builder.CreateLoad(builder.getInt1Ty(), inside_in_loop_);
        builder.CreateStore(builder.getTrue(), inside_in_loop_);
        verdicts.push_back({&*builder.GetInsertPoint(), all_inside});
      }
    }
    // Backwards, or each split would move the whole rest of a long block.
    for (const auto& [end, all_inside] : llvm::reverse(verdicts)) {
      llvm::IRBuilder<> builder(end);
      builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
          builder.CreateAnd(builder.CreateNot(all_inside), builder.CreateIsNotNull(flag)), end,
          /*Unreachable=*/false, llvm::MDBuilder(end->getContext()).createUnlikelyBranchWeights()));
      mark_as_range_test(*builder.CreateStore(builder.getInt8(1), flag));
    }
    dominators_.recalculate(body_);
    llvm::PromoteMemToReg(inside_in_loop_, dominators_);
  }

private:
  llvm::Function& body_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::SmallPtrSet<const llvm::Loop*, 4> waiting_loops_;
  llvm::DenseMap<const llvm::Instruction*, llvm::Instruction*> ends_of_stretches_;
  llvm::MapVector<llvm::Instruction*, llvm::SmallVector<outcome>> stretches_; ///< By their ends.
  llvm::SetVector<const llvm::Loop*> tested_loops_;
  llvm::AllocaInst* inside_in_loop_; ///< True outside the tested loops.
};

} // namespace

void report_failures(llvm::Function& body, kernel_interface& interface,
                     llvm::ArrayRef<outcome> outcomes) {
  gatherer failures(body);
  for (const outcome& next : outcomes)
    failures.add(next);
  failures.report(load_flag_address(body, interface));
}

} // namespace hcamp::compiler::ranges
