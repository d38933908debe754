#include "targets/nvptx/coarsening/interleave.h"

#include "ir/primitives.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::nvptx {
namespace {

/// One thread's own copy of a detour.
struct solo {
  llvm::BasicBlock* first;
  llvm::BasicBlock* last; ///< Has the phis of the meeting block, and no terminator yet.
  llvm::SmallVector<llvm::BasicBlock*> blocks;
};

solo copy_detour(const detour& way) {
  llvm::Function& body = *way.meeting->getParent();
  solo copy{llvm::BasicBlock::Create(body.getContext(), "", &body),
            llvm::BasicBlock::Create(body.getContext(), "", &body),
            {}};
  copy.blocks = {copy.first, copy.last};
  llvm::ValueToValueMapTy twins;
  twins[way.branch->getParent()] = copy.first;
  way.branch->clone()->insertInto(copy.first, copy.first->end());
  twins[way.meeting] = copy.last;
  for (const llvm::PHINode& phi : way.meeting->phis())
    phi.clone()->insertInto(copy.last, copy.last->end());
  for (const llvm::BasicBlock* block : way.blocks)
    twins[block] = copy.blocks.emplace_back(llvm::CloneBasicBlock(block, twins, "", &body));

  for (llvm::BasicBlock* block : copy.blocks)
    for (llvm::PHINode& phi : block->phis())
      phi.removeIncomingValueIf(
          [&](unsigned edge) {
            llvm::BasicBlock* const from = phi.getIncomingBlock(edge);
            return from != way.branch->getParent() && !way.blocks.contains(from);
          },
          /*DeletePHIIfEmpty=*/false);
  llvm::remapInstructionsInBlocks(copy.blocks, twins);
  return copy;
}

class interleaver {
public:
  interleaver(const axis_analysis& threads, unsigned count) : threads_(threads), count_(count) {}

  thread_copies run(llvm::Value& step) {
    drop_promises_of_one_thread();
    // Before anything changes, since each is a copy of one thread's code.
    std::vector<llvm::SmallVector<solo, 4>> solos;
    for (const detour& way : threads_.detours()) {
      solos.emplace_back();
      for (unsigned thread = 0; thread < count_; ++thread)
        solos.back().push_back(copy_detour(way));
    }
    copy_instructions(step);
    for (const auto& [way, own] : llvm::zip(threads_.detours(), solos))
      connect(way, own, step);
    return std::move(copies_);
  }

private:
  void drop_promises_of_one_thread() const {
    for (llvm::BasicBlock* block : threads_.flow.order())
      for (llvm::Instruction& instruction : *block) {
        instruction.setMetadata(llvm::LLVMContext::MD_alias_scope, nullptr);
        instruction.setMetadata(llvm::LLVMContext::MD_noalias, nullptr);
      }
  }

  bool is_position(const llvm::Instruction& instruction) const {
    return is_call_of(instruction, primitive::thread) &&
           primitive::axis_of(llvm::cast<llvm::CallInst>(instruction)) == threads_.axis;
  }

  /// Not yet in a block.
  static llvm::Instruction* later_position(llvm::Instruction& first, unsigned thread,
                                           llvm::Value& step) {
    llvm::IRBuilder<> builder(first.getFunction()->getEntryBlock().getTerminator());
    llvm::Instruction* const sum = llvm::BinaryOperator::CreateNSWAdd(
        &first, builder.CreateNSWMul(&step, builder.getInt32(thread)));
    sum->setHasNoUnsignedWrap();
    return sum;
  }

  llvm::Value* value_in(unsigned thread, llvm::Value* value) const {
    const auto found = copies_.find(value);
    return found != copies_.end() ? found->second[thread] : value;
  }

  void give_to(unsigned thread, llvm::Instruction& instruction) const {
    for (llvm::Use& operand : instruction.operands())
      operand = value_in(thread, operand);
  }

  void copy_instructions(llvm::Value& step) {
    llvm::SmallVector<llvm::Instruction*> originals;
    for (llvm::BasicBlock* block : threads_.flow.order())
      for (llvm::Instruction& instruction : *block)
        if (!instruction.isTerminator() && !threads_.is_shared(instruction))
          originals.push_back(&instruction);
    for (llvm::Instruction* original : originals) {
      auto& all = copies_[original] = {original};
      for (unsigned thread = 1; thread < count_; ++thread) {
        llvm::Instruction* const copy =
            is_position(*original) ? later_position(*original, thread, step) : original->clone();
        copy->insertAfter(all.back());
        all.push_back(copy);
      }
    }
    for (llvm::Instruction* original : originals)
      for (unsigned thread = 1; thread < count_ && !is_position(*original); ++thread)
        give_to(thread, *copies_[original][thread]);
  }

  void give_to(unsigned thread, const solo& own, llvm::Value& step) const {
    llvm::SmallVector<llvm::Instruction*> positions;
    for (llvm::BasicBlock* block : own.blocks)
      for (llvm::Instruction& instruction : *block) {
        give_to(thread, instruction);
        if (is_position(instruction))
          positions.push_back(&instruction);
      }
    for (llvm::Instruction* first : positions) {
      llvm::Instruction* const position = later_position(*first, thread, step);
      position->insertAfter(first);
      first->replaceUsesWithIf(position, [&](llvm::Use& use) { return use.getUser() != position; });
    }
  }

  void connect(const detour& way, llvm::ArrayRef<solo> solos, llvm::Value& step) const {
    for (const auto& [thread, own] : llvm::enumerate(solos)) {
      give_to(thread, own, step);
      llvm::IRBuilder<>(own.last).CreateBr(thread + 1 < count_ ? solos[thread + 1].first
                                                               : way.meeting);
    }
    // The meeting block has each phi's copies in a row, unless the threads share it.
    auto phi = way.meeting->phis().begin();
    for (std::size_t number = 0; phi != way.meeting->phis().end(); ++number)
      for (const solo& own : solos.take_front(copies_.contains(&*phi) ? count_ : 1))
        phi++->addIncoming(&*std::next(own.last->begin(), number), solos.back().last);

    llvm::BasicBlock& fork = *way.branch->getParent();
    llvm::BasicBlock* const together = fork.splitBasicBlock(way.branch);
    fork.getTerminator()->eraseFromParent();
    llvm::IRBuilder<> builder(&fork);
    llvm::Value* const condition = way.branch->getCondition();
    llvm::Value* agree = builder.getInt1(way.is_mostly_uniform);
    for (unsigned thread = 1; thread < count_; ++thread)
      agree =
          builder.CreateAnd(builder.CreateICmpEQ(value_in(thread, condition), condition), agree);
    builder.CreateCondBr(agree, together, solos.front().first);
  }

  const axis_analysis& threads_;
  unsigned count_;
  thread_copies copies_;
};

} // namespace

thread_copies interleave(const axis_analysis& threads, unsigned count, llvm::Value& step) {
  return interleaver(threads, count).run(step);
}

} // namespace hcamp::compiler::nvptx
