#include "targets/nvptx/coarsening/interleave.h"

#include "ir/primitives.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace hcamp::compiler::nvptx {
namespace {

/// One thread's own copy of a detour.
struct solo {
  llvm::BasicBlock* first;
  llvm::BasicBlock* last; ///< Has the phis of the meeting block, and no terminator yet.
  llvm::SmallVector<llvm::BasicBlock*> blocks;
  llvm::SmallVector<std::pair<llvm::PHINode*, llvm::PHINode*>> results; ///< Those, and these.
};

/// A copy that starts in the middle of a loop takes over the values of the iteration under way.
void carry_into_loop(const detour& way, const solo& copy, llvm::ValueToValueMapTy& twins) {
  for (llvm::BasicBlock* block : way.blocks)
    for (llvm::Instruction& value : *block) {
      auto* const twin = llvm::cast<llvm::Instruction>(twins[&value]);
      llvm::SmallVector<llvm::Use*> far_uses;
      for (llvm::Use& use : twin->uses())
        if (const auto* const user = llvm::cast<llvm::Instruction>(use.getUser());
            llvm::isa<llvm::PHINode>(user) || user->getParent() != twin->getParent())
          far_uses.push_back(&use);
      if (far_uses.empty())
        continue;
      llvm::SSAUpdater updater;
      updater.Initialize(value.getType(), "");
      updater.AddAvailableValue(copy.first, &value);
      updater.AddAvailableValue(twin->getParent(), twin);
      for (llvm::Use* use : far_uses)
        updater.RewriteUse(*use);
    }
}

solo copy_detour(const detour& way) {
  llvm::Function& body = *way.meeting->getParent();
  llvm::BasicBlock* const fork = way.branch->getParent();
  solo copy{llvm::BasicBlock::Create(body.getContext(), "", &body),
            llvm::BasicBlock::Create(body.getContext(), "", &body),
            {},
            {}};
  copy.blocks = {copy.first, copy.last};
  way.branch->clone()->insertInto(copy.first, copy.first->end());
  llvm::ValueToValueMapTy twins;
  twins[way.meeting] = copy.last;
  for (llvm::PHINode& phi : way.meeting->phis())
    copy.results.emplace_back(&phi, llvm::cast<llvm::PHINode>(phi.clone()))
        .second->insertInto(copy.last, copy.last->end());
  for (const llvm::BasicBlock* block : way.blocks)
    twins[block] = copy.blocks.emplace_back(llvm::CloneBasicBlock(block, twins, "", &body));

  for (llvm::BasicBlock* block : copy.blocks)
    for (llvm::PHINode& phi : block->phis()) {
      if (const int edge = phi.getBasicBlockIndex(fork); edge >= 0)
        phi.addIncoming(phi.getIncomingValue(edge), copy.first);
      phi.removeIncomingValueIf(
          [&](unsigned edge) {
            llvm::BasicBlock* const from = phi.getIncomingBlock(edge);
            return from != copy.first && !way.blocks.contains(from);
          },
          /*DeletePHIIfEmpty=*/false);
    }
  llvm::remapInstructionsInBlocks(copy.blocks, twins);
  if (way.blocks.contains(fork)) {
    carry_into_loop(way, copy, twins);
    llvm::cast<llvm::BranchInst>(copy.first->front()).setCondition(way.branch->getCondition());
  }
  return copy;
}

class interleaver {
public:
  interleaver(const thread_patch& threads, std::array<llvm::Value*, 2> steps)
      : threads_(threads), count_(threads.count()), steps_(steps) {}

  thread_copies run() {
    drop_promises_of_one_thread();
    // Before anything changes, since each is a copy of one thread's code.
    std::vector<llvm::SmallVector<solo, 4>> solos;
    for (const detour& way : threads_.detours()) {
      solos.emplace_back();
      for (unsigned thread = 0; thread < count_; ++thread)
        solos.back().push_back(copy_detour(way));
    }
    copy_instructions();
    for (const auto& [way, own] : llvm::zip(threads_.detours(), solos))
      connect(way, own);
    return std::move(copies_);
  }

private:
  void drop_promises_of_one_thread() const {
    for (llvm::BasicBlock* block : threads_.kernel.flow.order())
      for (llvm::Instruction& instruction : *block) {
        instruction.setMetadata(llvm::LLVMContext::MD_alias_scope, nullptr);
        instruction.setMetadata(llvm::LLVMContext::MD_noalias, nullptr);
      }
  }

  static bool is_position(const llvm::Instruction& instruction) {
    return primitive::calls(instruction, primitive::thread) &&
           primitive::axis_of(llvm::cast<llvm::CallInst>(instruction)) < 2;
  }

  /// Not yet in a block.
  llvm::Instruction* later_position(llvm::Instruction& first, unsigned thread) const {
    const unsigned axis = primitive::axis_of(llvm::cast<llvm::CallInst>(first));
    const unsigned steps = axis == 0 ? thread % threads_.size[0] : thread / threads_.size[0];
    llvm::IRBuilder<> builder(first.getFunction()->getEntryBlock().getTerminator());
    llvm::Instruction* const sum = llvm::BinaryOperator::CreateNSWAdd(
        &first, builder.CreateNSWMul(steps_[axis], builder.getInt32(steps)));
    sum->setHasNoUnsignedWrap();
    return sum;
  }

  bool is_first_with(const llvm::Value& value, unsigned thread) const {
    return threads_.first_with(value, thread) == thread;
  }

  void give_to(unsigned thread, llvm::Instruction& instruction) const {
    for (llvm::Use& operand : instruction.operands())
      operand = value_in(copies_, thread, operand);
  }

  void copy_instructions() {
    llvm::SmallVector<llvm::Instruction*> originals;
    for (llvm::BasicBlock* block : threads_.kernel.flow.order())
      for (llvm::Instruction& instruction : *block)
        if (!instruction.isTerminator() && !threads_.is_shared(instruction))
          originals.push_back(&instruction);
    for (llvm::Instruction* original : originals) {
      auto& all = copies_[original] = {original};
      llvm::Instruction* latest = original;
      for (unsigned thread = 1; thread < count_; ++thread) {
        if (!is_first_with(*original, thread)) {
          all.push_back(all[threads_.first_with(*original, thread)]);
          continue;
        }
        all.push_back(is_position(*original) ? later_position(*original, thread)
                                             : original->clone());
        all.back()->insertAfter(std::exchange(latest, all.back()));
      }
    }
    for (llvm::Instruction* original : originals)
      for (unsigned thread = 1; thread < count_ && !is_position(*original); ++thread)
        if (is_first_with(*original, thread))
          give_to(thread, *copies_[original][thread]);
  }

  void give_to(unsigned thread, const solo& own) const {
    llvm::SmallVector<llvm::Instruction*> positions;
    for (llvm::BasicBlock* block : own.blocks)
      for (llvm::Instruction& instruction : *block) {
        give_to(thread, instruction);
        if (is_position(instruction))
          positions.push_back(&instruction);
      }
    for (llvm::Instruction* first : positions) {
      llvm::Instruction* const position = later_position(*first, thread);
      position->insertAfter(first);
      first->replaceUsesWithIf(position, [&](llvm::Use& use) { return use.getUser() != position; });
    }
  }

  void connect(const detour& way, llvm::ArrayRef<solo> solos) const {
    for (const auto& [thread, own] : llvm::enumerate(solos)) {
      give_to(thread, own);
      llvm::IRBuilder<>(own.last).CreateBr(thread + 1 < count_ ? solos[thread + 1].first
                                                               : way.meeting);
      for (const auto& [phi, result] : own.results)
        if (is_first_with(*phi, thread))
          llvm::cast<llvm::PHINode>(value_in(copies_, thread, phi))
              ->addIncoming(result, solos.back().last);
    }

    llvm::BasicBlock& fork = *way.branch->getParent();
    llvm::BasicBlock* const together = fork.splitBasicBlock(way.branch);
    fork.getTerminator()->eraseFromParent();
    llvm::IRBuilder<> builder(&fork);
    llvm::Value* const condition = way.branch->getCondition();
    llvm::Value* agree = builder.getInt1(way.is_mostly_uniform);
    for (unsigned thread = 1; thread < count_; ++thread)
      if (is_first_with(*condition, thread))
        agree = builder.CreateAnd(
            builder.CreateICmpEQ(value_in(copies_, thread, condition), condition), agree);
    builder.CreateCondBr(agree, together, solos.front().first);
  }

  const thread_patch& threads_;
  unsigned count_;
  std::array<llvm::Value*, 2> steps_;
  thread_copies copies_;
};

} // namespace

thread_copies interleave(const thread_patch& threads, std::array<llvm::Value*, 2> steps) {
  return interleaver(threads, steps).run();
}

} // namespace hcamp::compiler::nvptx
