#include "targets/debug/variables.h"

#include "instrumentation/sanitizers.h"
#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "lowering/tile_memory.h"
#include "targets/checked/debug_variables.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::debug {
namespace {

/// On a local that stays in memory for the debugger.
constexpr llvm::StringLiteral shown_mark = "hcamp.shown";

void keep_in_memory(llvm::AllocaInst& local) {
  checker::pin(local, *local.getParent()->getFirstNonPHIOrDbgOrAlloca());
}

void show(llvm::AllocaInst& local) {
  local.setMetadata(shown_mark, llvm::MDNode::get(local.getContext(), {}));
  keep_in_memory(local);
}

bool is_in_shown_local(const llvm::Value* address) {
  const auto* const local = llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(address, 0));
  return local != nullptr && local->hasMetadata(shown_mark);
}

/// For a variable whose storage belongs to the tile or to a caller.
void show_by_address(llvm::DbgVariableRecord& record) {
  llvm::BasicBlock& entry = record.getFunction()->getEntryBlock();
  llvm::IRBuilder<> builder(&entry, entry.begin());
  builder.SetCurrentDebugLocation({});
  llvm::AllocaInst* const slot = builder.CreateAlloca(builder.getPtrTy());
  llvm::Value* const storage = record.getAddress();
  builder.SetInsertPoint(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  builder.CreateStore(storage, slot);
  show(*slot);
  record.replaceVariableLocationOp(storage, slot);
  record.setExpression(
      llvm::DIExpression::prepend(record.getExpression(), llvm::DIExpression::DerefBefore));
}

/// `self` is the record of `this`.
void show_captures(llvm::DbgVariableRecord& self) {
  const llvm::DILocalVariable& pointer = *self.getVariable();
  const auto* const closure = llvm::dyn_cast_or_null<llvm::DICompositeType>(
      pointer.getScope()->getSubprogram()->getScope());
  if (closure == nullptr || !closure->getName().empty())
    return;
  llvm::DIBuilder builder(*self.getModule());
  for (llvm::DINode* element : closure->getElements())
    if (auto* const member = llvm::dyn_cast<llvm::DIDerivedType>(element);
        member != nullptr && !member->getName().empty() && !member->isBitField()) {
      llvm::DbgVariableRecord* const capture = self.clone();
      capture->setVariable(builder.createAutoVariable(pointer.getScope(), member->getName(),
                                                      member->getFile(), member->getLine(),
                                                      member->getBaseType()));
      capture->setExpression(llvm::DIExpression::prepend(
          self.getExpression(), llvm::DIExpression::DerefBefore, member->getOffsetInBits() / 8));
      capture->insertBefore(&self);
    }
}

/// gdb pairs the blocks of an inlined function with those of its definition only if no inlined call
/// lies between them. It would list the variables of all others once more, as optimised out.
void wrap_in_one_block(llvm::Function& function, llvm::DbgVariableRecord& any) {
  llvm::DISubprogram* const outermost = function.getSubprogram();
  llvm::DIBuilder builder(*function.getParent());
  llvm::DILexicalBlock* const whole =
      builder.createLexicalBlock(outermost, outermost->getFile(), outermost->getLine(), 0);
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    const llvm::DebugLoc& place = instruction.getDebugLoc();
    if (!place)
      continue;
    auto* block = llvm::dyn_cast<llvm::DILexicalBlockBase>(place.getScope());
    if (block == nullptr)
      instruction.setDebugLoc(
          llvm::DILocation::get(function.getContext(), place.getLine(), place.getCol(), whole));
    constexpr unsigned parent_operand = 1;
    for (; block != nullptr && block != whole;
         block = llvm::dyn_cast<llvm::DILexicalBlockBase>(block->getScope()))
      if (block->getScope() == outermost)
        block->replaceOperandWith(parent_operand, whole);
  }
  // LLVM leaves out a block without a variable, and gdb a variable without a name.
  llvm::DbgVariableRecord* const filler = any.clone();
  filler->setVariable(
      builder.createAutoVariable(whole, "", whole->getFile(), 0, any.getVariable()->getType()));
  filler->setDebugLoc(llvm::DILocation::get(function.getContext(), 0, 0, whole));
  filler->insertBefore(&any);
}

bool is_for_debugger(const llvm::Use& use) {
  const auto* const store = llvm::dyn_cast<llvm::StoreInst>(use.getUser());
  return checker::is_pin(*use.getUser()) || (store != nullptr && use.getOperandNo() == 0 &&
                                             is_in_shown_local(store->getPointerOperand()));
}

bool is_written_through(const llvm::Use& use) {
  return llvm::isa<llvm::StoreInst>(use.getUser())
             ? use.getOperandNo() == 1
             : llvm::isa<llvm::MemIntrinsic>(use.getUser()) && use.getOperandNo() == 0;
}

/// What becomes of a local's address.
struct address_uses {
  explicit address_uses(const llvm::AllocaInst& local) { visit(local); }

  void visit(const llvm::Value& address) {
    for (const llvm::Use& use : address.uses())
      if (const auto& user = *llvm::cast<llvm::Instruction>(use.getUser());
          llvm::isa<llvm::GetElementPtrInst>(user))
        visit(user);
      else if (is_for_debugger(use))
        has_debugger = true;
      else if (!is_written_through(use) && !serves_sanitizer(user) &&
               !llvm::isa<llvm::LoadInst, llvm::MemIntrinsic, llvm::LifetimeIntrinsic>(user))
        escapes = true;
  }

  bool has_debugger = false;
  bool escapes = false;
};

void reflect(llvm::Instruction& original, llvm::Instruction& mirror) {
  if (original.isUsedByMetadata())
    llvm::ValueAsMetadata::handleRAUW(&original, &mirror);
  for (llvm::Use& use : llvm::make_early_inc_range(original.uses())) {
    auto& user = *llvm::cast<llvm::Instruction>(use.getUser());
    if (llvm::isa<llvm::GetElementPtrInst>(user) || is_written_through(use)) {
      llvm::Instruction* const twin = user.clone();
      twin->replaceUsesOfWith(&original, &mirror);
      twin->insertBefore(&user);
      if (llvm::isa<llvm::GetElementPtrInst>(user))
        reflect(user, *twin);
    } else if (is_for_debugger(use) || serves_sanitizer(user)) {
      use.set(&mirror);
    }
  }
}

} // namespace

void show_variables(llvm::Module& module, const users_code& users) {
  for (llvm::Function& function : module) {
    llvm::SmallPtrSet<const llvm::Value*, 4> shared;
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      shared.insert(annotated_tile_variable(instruction));
    const bool is_users = users.contains(function.getSubprogram());
    for (llvm::DbgVariableRecord* record : checker::variable_records(function)) {
      const llvm::DILocalVariable& variable = *record->getVariable();
      llvm::Value* const storage = record->getAddress();
      auto* const local = llvm::dyn_cast_or_null<llvm::AllocaInst>(storage);
      const bool is_index = !function.hasLocalLinkage() && variable.getName() == "position";
      if (!(is_users || is_index) || !record->isDbgDeclare() ||
          !llvm::isa_and_nonnull<llvm::AllocaInst, llvm::Argument>(storage))
        record->eraseFromParent();
      else if (local == nullptr || shared.contains(local))
        show_by_address(*record);
      else if (!checker::has_pointer(local->getAllocatedType()))
        show(*local);
      else
        keep_in_memory(*local);
      if (is_users && local != nullptr && variable.isObjectPointer())
        show_captures(*record);
    }
    if (const auto records = checker::variable_records(function); is_users && !records.empty())
      wrap_in_one_block(function, *records.front());
  }
}

/// Once a pointer is in a register, what it points to may stop escaping.
void mirror_pointers(kernel_module& kernel) {
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (llvm::Instruction& instruction : kernel.body->getEntryBlock()) {
      auto* const local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (local == nullptr || local->hasMetadata(shown_mark))
        continue;
      if (const address_uses uses(*local); !uses.has_debugger || uses.escapes)
        continue;
      auto* const mirror = llvm::cast<llvm::AllocaInst>(local->clone());
      mirror->insertBefore(local);
      reflect(*local, *mirror);
      mirror->setMetadata(shown_mark, llvm::MDNode::get(mirror->getContext(), {}));
      has_changed = true;
    }
    if (has_changed)
      run_passes(*kernel.body, "sroa");
  }
}

void fix_order_of_accesses(llvm::Function& body) {
  for (llvm::Instruction& instruction : llvm::instructions(body))
    if (auto* const store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      store->setVolatile(true);
    } else if (auto* const block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      block->setVolatile(llvm::ConstantInt::getTrue(body.getContext()));
    } else if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      load->setVolatile(!load->hasMetadata(llvm::LLVMContext::MD_invariant_load));
    }
}

void settle_variables(llvm::Function& body) {
  checker::unpin_all(*body.getParent());
  for (llvm::DbgVariableRecord* record : checker::variable_records(body))
    if (!record->isDbgDeclare() || !llvm::isa_and_nonnull<llvm::AllocaInst>(record->getAddress()))
      record->eraseFromParent();
}

} // namespace hcamp::compiler::debug
