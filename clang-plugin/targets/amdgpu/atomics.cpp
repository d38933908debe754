#include "targets/amdgpu/atomics.h"

#include "analysis/shared_accesses.h"
#include "lowering/atomic_orders.h"

#include <llvm/ADT/TypeSwitch.h>
#include <llvm/CodeGen/AtomicExpandUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::amdgpu {
namespace {

void set_scope(llvm::Instruction& access, llvm::StringRef name) {
  const llvm::SyncScope::ID scope = access.getContext().getOrInsertSyncScopeID(name);
  llvm::TypeSwitch<llvm::Instruction*>(&access)
      .Case<llvm::LoadInst, llvm::StoreInst, llvm::FenceInst, llvm::AtomicRMWInst,
            llvm::AtomicCmpXchgInst>([&](auto* atomic) { atomic->setSyncScopeID(scope); });
}

void add_instead(llvm::AtomicRMWInst& update, llvm::Value* term) {
  update.setOperation(llvm::AtomicRMWInst::Add);
  update.setOperand(1, term);
}

/// PCIe has only add, swap and compare-and-swap, and the host's fine-grained memory loses any other
/// update. LLVM 19 sees to minima, maxima and floating point, but not to bitwise updates, and it
/// fails on an addition to one or two bytes.
void keep_to_pcie(llvm::AtomicRMWInst& update) {
  using operation = llvm::AtomicRMWInst;
  if (!update.getType()->isIntegerTy(8) && !update.getType()->isIntegerTy(16)) {
    if (!llvm::is_contained({operation::And, operation::Or, operation::Xor}, update.getOperation()))
      return;
    if (const auto* const bits = llvm::dyn_cast<llvm::ConstantInt>(update.getValOperand());
        bits != nullptr &&
        (update.getOperation() == operation::And ? bits->isMinusOne() : bits->isZero()))
      return add_instead(update, llvm::Constant::getNullValue(update.getType()));
  }
  llvm::expandAtomicRMWToCmpXchg(
      &update, [](llvm::IRBuilderBase& builder, llvm::Value* address, llvm::Value* expected,
                  llvm::Value* wanted, llvm::Align alignment, llvm::AtomicOrdering order,
                  llvm::SyncScope::ID scope, llvm::Value*& has_stored, llvm::Value*& found) {
        llvm::Value* const outcome = builder.CreateAtomicCmpXchg(
            address, expected, wanted, alignment, order,
            llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(order), scope);
        found = builder.CreateExtractValue(outcome, 0);
        has_stored = builder.CreateExtractValue(outcome, 1);
      });
}

} // namespace

void lower_atomics(llvm::Function& body, const kernel_interface& interface) {
  const bool may_reach_host =
      llvm::any_of(interface.captures,
                   [](const capture& entry) { return entry.kind == HCAMP_CAPTURE_POINTER; }) ||
      llvm::any_of(
          interface.variables,
          [](const variable& entry) { return (entry.flags & HCAMP_VARIABLE_FOLLOWED) != 0; }) ||
      llvm::any_of(llvm::instructions(body), [](const llvm::Instruction& access) {
        const std::optional<atomic_needs> needs = needs_of(access);
        return needs && needs->target == atomic_needs::reach::any_memory;
      });
  llvm::SmallVector<llvm::AtomicRMWInst*> crossing;
  for (llvm::Instruction& access : llvm::instructions(body)) {
    if (llvm::getAtomicSyncScopeID(&access) != llvm::SyncScope::System)
      continue;
    if (llvm::isa<llvm::FenceInst>(access)) {
      if (!may_reach_host)
        set_scope(access, "agent");
      continue;
    }
    order_for_any_exposure(access);
    const memory_set where =
        memory_at(access.getOperand(llvm::isa<llvm::StoreInst>(access) ? 1 : 0), body, interface);
    auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access);
    if (update != nullptr && update->getOperation() == llvm::AtomicRMWInst::Sub)
      add_instead(*update, llvm::IRBuilder<>(update).CreateNeg(update->getValOperand()));
    if ((where & memory::raw) == 0)
      set_scope(access, where == memory::tile ? "workgroup" : "agent");
    else if (update != nullptr)
      crossing.push_back(update);
  }
  for (llvm::AtomicRMWInst* update : crossing)
    keep_to_pcie(*update);
}

} // namespace hcamp::compiler::amdgpu
