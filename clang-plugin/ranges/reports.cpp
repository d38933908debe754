#include "ranges/reports.h"

#include "ir/primitives.h"
#include "ranges/marks.h"

#include <llvm/ADT/MapVector.h>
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

llvm::Instruction* end_of_stretch(llvm::Instruction* place) {
  while (!place->isTerminator() && !waits_for_others(*place))
    place = place->getNextNode();
  return place;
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
    for (llvm::BasicBlock& block : body)
      if (llvm::any_of(block, waits_for_others))
        for (const llvm::Loop* loop = loops_.getLoopFor(&block); loop != nullptr;
             loop = loop->getParentLoop())
          waiting_loops_.insert(loop);
  }

  void add(const outcome& next) {
    const llvm::Loop* outermost = nullptr;
    for (const llvm::Loop* loop = loops_.getLoopFor(next.place->getParent());
         loop != nullptr && !waiting_loops_.contains(loop); loop = loop->getParentLoop())
      outermost = loop;
    llvm::SmallVector<llvm::Instruction*, 2> ends;
    if (llvm::SmallVector<llvm::BasicBlock*> exits; outermost != nullptr) {
      outermost->getUniqueExitBlocks(exits);
      for (llvm::BasicBlock* exit : exits)
        ends.push_back(&*exit->getFirstInsertionPt());
    } else {
      ends.push_back(end_of_stretch(next.place));
    }
    llvm::AllocaInst*& all_inside =
        variables_[outermost != nullptr ? static_cast<const void*>(outermost) : ends.front()];
    if (all_inside == nullptr) {
      llvm::IRBuilder<> builder(&body_.getEntryBlock().front());
      all_inside = builder.CreateAlloca(builder.getInt1Ty());
      builder.CreateStore(builder.getTrue(), all_inside);
      for (llvm::Instruction* end : ends)
        ends_.emplace_back(end, all_inside);
    }
    llvm::IRBuilder<> builder(next.place);
    builder.CreateStore(
        builder.CreateAnd(builder.CreateLoad(builder.getInt1Ty(), all_inside), next.is_inside),
        all_inside);
  }

  void report(llvm::Value* flag) {
    llvm::MDBuilder metadata(body_.getContext());
    for (const auto& [end, all_inside] : ends_) {
      llvm::IRBuilder<> builder(end);
      llvm::Value* const has_failed =
          builder.CreateNot(builder.CreateLoad(builder.getInt1Ty(), all_inside));
      builder.CreateStore(builder.getTrue(), all_inside);
      builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
          builder.CreateAnd(has_failed, builder.CreateIsNotNull(flag)), end, /*Unreachable=*/false,
          metadata.createUnlikelyBranchWeights()));
      mark_as_range_test(*builder.CreateStore(builder.getInt8(1), flag));
    }
    dominators_.recalculate(body_);
    llvm::PromoteMemToReg(llvm::to_vector(llvm::make_second_range(variables_)), dominators_);
  }

private:
  llvm::Function& body_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::SmallPtrSet<const llvm::Loop*, 4> waiting_loops_;
  llvm::MapVector<const void*, llvm::AllocaInst*> variables_;
  llvm::SmallVector<std::pair<llvm::Instruction*, llvm::AllocaInst*>> ends_;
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
