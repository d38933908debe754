#include "targets/cpu/finish/hoisted_loads.h"

#include "targets/cpu/thread/region_analysis.h"

namespace hcamp::compiler::cpu {
namespace {

/// The first user, if all are in one block and none is a phi.
llvm::Instruction* first_user(llvm::Instruction& value) {
  llvm::Instruction* first = nullptr;
  for (llvm::User* user : value.users()) {
    auto* const next = llvm::cast<llvm::Instruction>(user);
    if (llvm::isa<llvm::PHINode>(next) ||
        (first != nullptr && first->getParent() != next->getParent()))
      return nullptr;
    if (first == nullptr || next->comesBefore(first))
      first = next;
  }
  return first;
}

/// The load, and the shuffles that spread it over a group's rows. Empty unless the loop uses that.
llvm::SmallVector<llvm::Instruction*> steps_into(const llvm::Loop& loop, llvm::LoadInst& load) {
  llvm::SmallVector<llvm::Instruction*> steps = {&load};
  for (;;) {
    llvm::Instruction* const next = first_user(*steps.back());
    if (next != nullptr && loop.contains(next))
      return steps;
    if (!llvm::isa_and_present<llvm::ShuffleVectorInst>(next) || !steps.back()->hasOneUser() ||
        next->getParent() != load.getParent())
      return {};
    steps.push_back(next);
  }
}

bool stays_unchanged(llvm::LoadInst& load, const llvm::Loop& loop, llvm::AAResults& aliases) {
  const auto whole_object = llvm::MemoryLocation::getBeforeOrAfter(load.getPointerOperand());
  const auto may_change = [&](const llvm::Instruction& instruction) {
    return llvm::isModSet(aliases.getModRefInfo(&instruction, whole_object));
  };
  return std::none_of(load.getIterator(), load.getParent()->end(), may_change) &&
         llvm::none_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
           return llvm::any_of(*block, may_change);
         });
}

} // namespace

void return_hoisted_loads(llvm::Function& function, const instruction_set& processor) {
  loop_analysis analysis(function);
  for (const llvm::Loop* loop : analysis.loops().getLoopsInPreorder()) {
    llvm::BasicBlock* const before = loop->getLoopPredecessor();
    if (before == nullptr)
      continue;
    llvm::SmallVector<llvm::LoadInst*> loads;
    std::int64_t bytes = 0;
    for (llvm::Instruction& instruction : *before)
      if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
          load != nullptr && load->isSimple() && load->getType()->isVectorTy() &&
          !steps_into(*loop, *load).empty()) {
        loads.push_back(load);
        bytes += access_bytes(*load);
      }
    if (bytes < std::int64_t{4} * processor.register_lanes * processor.registers)
      continue;
    for (llvm::LoadInst* load : loads)
      if (stays_unchanged(*load, *loop, analysis.aliases()))
        for (auto steps = steps_into(*loop, *load); !steps.empty(); steps.pop_back())
          steps.back()->moveBefore(first_user(*steps.back()));
  }
}

} // namespace hcamp::compiler::cpu
