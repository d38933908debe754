#include "targets/checked/debug_variables.h"

#include "ir/primitives.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::checker {
namespace {

constexpr llvm::StringLiteral pin_primitive = "hcamp.pin";

/// Null if the variable has no storage of its own.
const llvm::Type* stored_type(const llvm::Value* storage) {
  if (const auto* const local = llvm::dyn_cast_or_null<llvm::AllocaInst>(storage))
    return local->getAllocatedType();
  const auto* const parameter = llvm::dyn_cast_or_null<llvm::Argument>(storage);
  return parameter != nullptr ? parameter->getParamByValType() : nullptr;
}

} // namespace

bool has_pointer(const llvm::Type* type) {
  return type->isPointerTy() || llvm::any_of(type->subtypes(), has_pointer);
}

llvm::SmallVector<llvm::DbgVariableRecord*> variable_records(llvm::Function& function) {
  llvm::SmallVector<llvm::DbgVariableRecord*> records;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange()))
      records.push_back(&record);
  return records;
}

void pin(llvm::Value& storage, llvm::Instruction& before) {
  llvm::IRBuilder<> builder(&before);
  builder
      .CreateCall(before.getModule()->getOrInsertFunction(pin_primitive, builder.getVoidTy(),
                                                          builder.getPtrTy()),
                  &storage)
      ->setMemoryEffects(llvm::MemoryEffects::inaccessibleMemOnly() |
                         llvm::MemoryEffects::argMemOnly());
}

bool is_pin(const llvm::User& user) {
  return primitive::calls(llvm::cast<llvm::Instruction>(user), pin_primitive);
}

void unpin_all(llvm::Module& module) {
  for (llvm::CallInst* call : primitive::calls_of(module, pin_primitive))
    call->eraseFromParent();
}

void pin_variables(llvm::Module& module, const source_map& source) {
  for (llvm::Function& function : module) {
    const bool is_users = source.is_users(function.getSubprogram());
    // The kernel may refer to the index that its entry makes.
    const bool is_entry = function.hasExternalLinkage() || function.hasWeakODRLinkage();
    for (llvm::DbgVariableRecord* record : variable_records(function)) {
      const llvm::Type* const type = stored_type(record->getAddress());
      if ((is_users || is_entry) && type != nullptr && !has_pointer(type))
        pin(*record->getAddress(), *function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      if (!is_users)
        record->eraseFromParent();
    }
  }
}

debug_variables::debug_variables(llvm::Function& body) : body_(body) {
  for (llvm::DbgVariableRecord* record : variable_records(body))
    if (record->isDbgValue() && !record->hasArgList() && record->getValue() == body.getArg(0) &&
        record->getVariable()->isObjectPointer() &&
        record->getExpression()->getNumElements() == 0) {
      kernel_pointers_.emplace_back(record->getVariable(), record->getDebugLoc().get());
      record->eraseFromParent();
    }
}

llvm::AllocaInst* debug_variables::add_copy(llvm::DILocalVariable* variable,
                                            const llvm::DILocation* place) {
  llvm::IRBuilder<> builder(&body_.getEntryBlock().front());
  llvm::AllocaInst* const copy = builder.CreateAlloca(llvm::ArrayType::get(
      builder.getInt64Ty(), llvm::divideCeil(variable->getSizeInBits().value_or(64), 64)));
  entries_.push_back({variable, llvm::DIExpression::get(body_.getContext(), {}), place, copy});
  return copy;
}

void debug_variables::detach() {
  using identity = std::pair<const llvm::DILocalVariable*, const llvm::DILocation*>;
  const auto identity_of = [](const llvm::DbgVariableRecord& record) {
    return identity(record.getVariable(), record.getDebugLoc().getInlinedAt());
  };
  const auto records = variable_records(body_);
  llvm::DenseMap<identity, llvm::AllocaInst*> copies; // Null if the variable has stayed in memory.
  for (llvm::DbgVariableRecord* record : records)
    if (record->isDbgDeclare() &&
        llvm::isa_and_nonnull<llvm::AllocaInst, llvm::GlobalVariable>(record->getAddress())) {
      copies[identity_of(*record)] = nullptr;
      entries_.push_back({record->getVariable(), record->getExpression(), record->getDebugLoc(),
                          record->getAddress()});
    }

  for (llvm::DbgVariableRecord* record : records) {
    if (!record->isDbgValue() || record->isKillLocation() || record->hasArgList() ||
        record->getExpression()->isComplex())
      continue;
    llvm::Value* const value = record->getValue();
    const auto fragment = record->getExpression()->getFragmentInfo();
    const std::uint64_t offset = fragment ? fragment->OffsetInBits : 0;
    if (offset + body_.getDataLayout().getTypeStoreSizeInBits(value->getType()) >
        record->getVariable()->getSizeInBits().value_or(0))
      continue;
    const auto [copy, is_new] = copies.try_emplace(identity_of(*record));
    if (is_new)
      copy->second = add_copy(record->getVariable(), record->getDebugLoc());
    if (copy->second == nullptr)
      continue;
    llvm::IRBuilder<> builder(record->getMarker()->MarkedInstr);
    builder.CreateAlignedStore(
        value, builder.CreateConstGEP1_64(builder.getInt8Ty(), copy->second, offset / 8),
        llvm::Align(1));
  }
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(body_)))
    instruction.dropDbgRecords();
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(body_)))
    if (llvm::isa<llvm::LifetimeIntrinsic>(instruction))
      instruction.eraseFromParent();

  for (const auto& [variable, place] : kernel_pointers_) {
    llvm::AllocaInst* const copy = add_copy(variable, place);
    llvm::IRBuilder<>(&*body_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
        .CreateStore(body_.getArg(0), copy);
  }
  for (const entry& known : entries_)
    if (auto* const local = llvm::dyn_cast<llvm::AllocaInst>(known.storage))
      pin(*local, *local->getNextNode());
}

std::string debug_variables::name_of(const llvm::Value& storage) const {
  for (const entry& known : entries_)
    if (known.storage == &storage)
      return known.variable->getName().str();
  return "";
}

void debug_variables::move(const llvm::DenseMap<const llvm::Value*, std::uint64_t>& offsets,
                           llvm::AllocaInst& slot) {
  for (entry& known : entries_)
    if (const auto found = offsets.find(known.storage); found != offsets.end()) {
      known.expression =
          llvm::DIExpression::prepend(known.expression, llvm::DIExpression::DerefBefore,
                                      static_cast<std::int64_t>(found->second));
      known.storage = &slot;
      known.has_moved = true;
    }
}

void debug_variables::attach(llvm::Function& body) {
  llvm::DIBuilder builder(*body.getParent());
  for (const entry& known : entries_)
    if (known.has_moved && known.storage != nullptr)
      builder.insertDeclare(known.storage, known.variable, known.expression, known.place,
                            body.getEntryBlock().getTerminator());
}

} // namespace hcamp::compiler::checker
