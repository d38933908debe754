#include "targets/cpu/atomics/deferred_atomics.h"

#include "ranges/marks.h"
#include "targets/cpu/thread/precomputation.h"
#include "targets/cpu/thread/region_analysis.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace hcamp::compiler::cpu {
namespace {

/// Its operands are those of mark_field.
constexpr llvm::StringLiteral deferral_mark = "hcamp.deferred";
/// The table starts with entries that addresses share. Each update of one address for the whole
/// launch has its own after those.
enum mark_field : std::uint8_t { table_entries, own_entry };
constexpr unsigned shared_entries = 1024;

std::optional<std::uint64_t> marked(const llvm::Instruction& update, mark_field field) {
  const llvm::MDNode& mark = *update.getMetadata(deferral_mark);
  if (field >= mark.getNumOperands())
    return std::nullopt;
  return llvm::mdconst::extract<llvm::ConstantInt>(mark.getOperand(field))->getZExtValue();
}

bool may_touch_global_memory(const llvm::Instruction& instruction) {
  if (!instruction.mayReadOrWriteMemory() || ranges::is_range_test(instruction))
    return false;
  if (const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction))
    return call->getCalledOperand()->getName() != primitive::barrier;
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction))
    return may_be_global(instruction.getOperand(0));
  const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction);
  return address == nullptr || may_be_global(address);
}

bool is_combinable(const llvm::AtomicRMWInst& update) {
  using llvm::AtomicRMWInst;
  return update.use_empty() && !update.isVolatile() && view_of(update.getPointerOperand()) &&
         llvm::is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub, AtomicRMWInst::And,
                             AtomicRMWInst::Or, AtomicRMWInst::Xor, AtomicRMWInst::Max,
                             AtomicRMWInst::Min, AtomicRMWInst::UMax, AtomicRMWInst::UMin},
                            update.getOperation());
}

/// A direct-mapped cache of pending updates. A null address marks a free entry.
class update_table {
public:
  update_table(llvm::Function& entry, const llvm::AtomicRMWInst& model)
      : builder_(&*entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()), model_(model),
        size_(*marked(model, table_entries)),
        addresses_(builder_.CreateAlloca(llvm::ArrayType::get(builder_.getPtrTy(), size_))),
        totals_(builder_.CreateAlloca(llvm::ArrayType::get(model.getType(), size_))) {
    builder_.CreateMemSet(addresses_, builder_.getInt8(0), size_ * sizeof(void*), llvm::Align(8));
  }

  void add(llvm::AtomicRMWInst& update) {
    builder_.SetInsertPoint(&update);
    llvm::Value* const address = update.getPointerOperand();
    const std::optional<std::uint64_t> own = marked(update, own_entry);
    llvm::Value* const number =
        own ? builder_.getInt64(*own)
            : builder_.CreateAnd(builder_.CreateUDiv(
                                     builder_.CreatePtrToInt(address, builder_.getInt64Ty()),
                                     builder_.getInt64(update.getType()->getIntegerBitWidth() / 8)),
                                 shared_entries - 1);
    llvm::Instruction* if_held = nullptr;
    llvm::Instruction* if_new = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(builder_.CreateICmpEQ(held_address(number), address),
                                        &update, &if_held, &if_new);
    builder_.SetInsertPoint(if_held);
    const bool subtracts = update.getOperation() == llvm::AtomicRMWInst::Sub;
    builder_.CreateStore(
        llvm::buildAtomicRMWValue(subtracts ? llvm::AtomicRMWInst::Add : update.getOperation(),
                                  builder_, held_total(number), update.getValOperand()),
        total_at(number));
    apply(number, *if_new);
    builder_.SetInsertPoint(if_new);
    builder_.CreateStore(address, address_at(number));
    builder_.CreateStore(update.getValOperand(), total_at(number));
  }

  void apply_all(llvm::Instruction& before) {
    const auto [inside, number] =
        llvm::SplitBlockAndInsertSimpleForLoop(builder_.getInt64(size_), &before);
    apply(number, *inside);
  }

private:
  llvm::Value* address_at(llvm::Value* number) {
    return builder_.CreateInBoundsGEP(builder_.getPtrTy(), addresses_, number);
  }
  llvm::Value* total_at(llvm::Value* number) {
    return builder_.CreateInBoundsGEP(model_.getType(), totals_, number);
  }
  llvm::Value* held_address(llvm::Value* number) {
    return builder_.CreateLoad(builder_.getPtrTy(), address_at(number));
  }
  llvm::Value* held_total(llvm::Value* number) {
    return builder_.CreateLoad(model_.getType(), total_at(number));
  }

  void apply(llvm::Value* number, llvm::Instruction& before) {
    builder_.SetInsertPoint(&before);
    llvm::Value* const address = held_address(number);
    builder_.SetInsertPoint(
        llvm::SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(address), &before, false));
    builder_.CreateAtomicRMW(model_.getOperation(), address, held_total(number), model_.getAlign(),
                             llvm::AtomicOrdering::Release);
  }

  llvm::IRBuilder<> builder_;
  const llvm::AtomicRMWInst& model_;
  std::uint64_t size_;
  llvm::Value* addresses_;
  llvm::Value* totals_;
};

bool has_fixed_address(const llvm::AtomicRMWInst* update) {
  return inputs_of(*update->getPointerOperand()) == parameter_set().set(argument_block);
}

/// The table is applied from its start, so an update that must follow others can wait only in an
/// entry of its own behind theirs.
void mark_in_order(llvm::Function& body, llvm::ArrayRef<llvm::AtomicRMWInst*> updates) {
  llvm::SmallVector<llvm::AtomicRMWInst*> last_to_first;
  for (auto blocks = llvm::scc_begin(&body); !blocks.isAtEnd(); ++blocks)
    for (llvm::AtomicRMWInst* update : llvm::reverse(updates)) {
      if (!llvm::is_contained(*blocks, update->getParent()))
        continue;
      if (update->getOrdering() == llvm::AtomicOrdering::SequentiallyConsistent &&
          (blocks.hasCycle() || !has_fixed_address(update)))
        return;
      last_to_first.push_back(update);
    }

  const auto number = [&](unsigned value) -> llvm::Metadata* {
    return llvm::ConstantAsMetadata::get(llvm::IRBuilder<>(body.getContext()).getInt32(value));
  };
  const unsigned fixed = llvm::count_if(last_to_first, has_fixed_address);
  const unsigned size = fixed + (fixed < last_to_first.size() ? shared_entries : 0);
  for (unsigned entry = size; llvm::AtomicRMWInst * update : last_to_first) {
    llvm::SmallVector<llvm::Metadata*, 2> fields = {number(size)};
    if (has_fixed_address(update))
      fields.push_back(number(--entry));
    update->setMetadata(deferral_mark, llvm::MDNode::get(body.getContext(), fields));
  }
}

} // namespace

void mark_deferrable_atomics(llvm::Function& body) {
  llvm::SmallVector<llvm::AtomicRMWInst*> updates;
  llvm::df_iterator_default_set<llvm::BasicBlock*> later_blocks;
  for (llvm::BasicBlock& block : body) {
    bool follows_update = false;
    for (llvm::Instruction& instruction : block) {
      if (!may_touch_global_memory(instruction))
        continue;
      auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
      if (update != nullptr && is_combinable(*update) &&
          (updates.empty() || (update->getOperation() == updates.front()->getOperation() &&
                               update->getType() == updates.front()->getType()))) {
        updates.push_back(update);
        follows_update = true;
      } else if (follows_update || instruction.isAtomic() || instruction.isVolatile()) {
        return;
      }
    }
    for (llvm::BasicBlock* next : llvm::successors(&block))
      if (follows_update)
        for (const llvm::BasicBlock* later : llvm::depth_first_ext(next, later_blocks))
          for (const llvm::Instruction& instruction : *later)
            if (may_touch_global_memory(instruction) && !instruction.isAtomic())
              return;
  }

  mark_in_order(body, updates);
}

void defer_marked_atomics(llvm::Function& entry) {
  llvm::SmallVector<llvm::AtomicRMWInst*> updates;
  llvm::SmallVector<llvm::Instruction*> returns;
  for (llvm::Instruction& instruction : llvm::instructions(entry))
    if (instruction.hasMetadata(deferral_mark))
      updates.push_back(llvm::cast<llvm::AtomicRMWInst>(&instruction));
    else if (llvm::isa<llvm::ReturnInst>(instruction))
      returns.push_back(&instruction);
  if (updates.empty())
    return;
  update_table table(entry, *updates.front());
  for (llvm::AtomicRMWInst* update : updates)
    table.add(*update);
  for (llvm::Instruction* end : returns)
    table.apply_all(*end);
  // Widening stores each lane's result, which nothing reads.
  for (llvm::AtomicRMWInst* update : updates)
    primitive::replace(*update, llvm::PoisonValue::get(update->getType()));
}

} // namespace hcamp::compiler::cpu
