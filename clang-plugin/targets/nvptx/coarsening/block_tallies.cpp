#include "targets/nvptx/coarsening/block_tallies.h"

#include "analysis/accesses.h"
#include "analysis/accumulators.h"
#include "ir/primitives.h"
#include "lowering/atomic_orders.h"
#include "lowering/tile_memory.h"
#include "targets/nvptx/coarsening/costs.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace hcamp::compiler::nvptx {
namespace {

using update_kind = llvm::AtomicRMWInst::BinOp;

constexpr unsigned bin_bytes = sizeof(std::uint32_t);

bool has_fence(const llvm::AtomicRMWInst* update) {
  const atomic_needs needs = needs_of(*update).value_or(atomic_needs{});
  return std::min(needs.fence_before, needs.fence_after) != HCAMP_EXPOSURES;
}

/// What leaves an element as it is.
std::uint32_t identity_of(update_kind operation) {
  switch (operation) {
  case update_kind::And:
  case update_kind::UMin:
    return ~0U;
  case update_kind::Min:
    return std::numeric_limits<std::int32_t>::max();
  case update_kind::Max:
    return std::numeric_limits<std::int32_t>::min();
  default:
    return 0;
  }
}

class bin_builder : llvm::IRBuilder<> {
public:
  bin_builder(llvm::Instruction& start, const tally& view, unsigned room)
      : IRBuilder(&start), operation_(view.operation),
        bins_(add_tile_variable(*start.getModule(), llvm::ArrayType::get(getInt32Ty(), room),
                                llvm::Align(bin_bytes))) {
    const auto read = [&](llvm::Type* type, std::size_t field) {
      llvm::LoadInst* const load =
          CreateLoad(type, CreateInBoundsPtrAdd(start.getFunction()->getArg(0),
                                                getInt64(view.offset + field)));
      load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(getContext(), {}));
      return load;
    };
    data_ = read(getPtrTy(), offsetof(hcamp_bound_view, data));
    llvm::Value* const elements = CreateUDiv(
        read(getInt64Ty(), offsetof(hcamp_bound_view, bytes_after)), getInt64(bin_bytes));
    count_ = CreateBinaryIntrinsic(llvm::Intrinsic::umin, elements, getInt64(room));
  }

  void clear(llvm::Instruction& before, const block_place& place) {
    CreateStore(getInt32(identity_of(operation_)), element(bins_, for_each_bin(before, place)));
  }

  void divert(llvm::AtomicRMWInst& update) {
    SetInsertPoint(&update);
    llvm::Value* const distance = CreatePtrDiff(getInt8Ty(), update.getPointerOperand(), data_);
    llvm::Instruction* near = nullptr;
    llvm::Instruction* far = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(
        CreateICmpULT(distance, CreateMul(count_, getInt64(bin_bytes))), &update, &near, &far);
    update.moveBefore(far);
    SetInsertPoint(near);
    add_update(update.getOperation(), CreateInBoundsPtrAdd(bins_, distance),
               update.getValOperand());
  }

  void pass_on(llvm::Instruction& before, const block_place& place) {
    llvm::Value* const number = for_each_bin(before, place);
    llvm::Value* const total = CreateLoad(getInt32Ty(), element(bins_, number));
    only_if(CreateICmpNE(total, getInt32(identity_of(operation_))));
    add_update(operation_, element(data_, number), total);
  }

private:
  llvm::Value* element(llvm::Value* array, llvm::Value* number) {
    return CreateInBoundsGEP(getInt32Ty(), array, number);
  }
  void add_update(update_kind operation, llvm::Value* address, llvm::Value* value) {
    CreateAtomicRMW(operation, address, value, llvm::Align(bin_bytes),
                    llvm::AtomicOrdering::Monotonic);
  }
  void only_if(llvm::Value* condition) {
    SetInsertPoint(llvm::SplitBlockAndInsertIfThen(condition, GetInsertPoint(), false));
  }

  /// Goes on in the body of a loop in which the block's threads share out the bins.
  llvm::Value* for_each_bin(llvm::Instruction& before, const block_place& place) {
    SetInsertPoint(&before);
    llvm::Value* const bins = CreateTrunc(count_, getInt32Ty());
    const auto [body, round] = llvm::SplitBlockAndInsertSimpleForLoop(
        CreateAdd(CreateUDiv(bins, place.threads), getInt32(1)), &before);
    SetInsertPoint(body);
    llvm::Value* const number = CreateAdd(CreateMul(round, place.threads), place.thread);
    only_if(CreateICmpULT(number, bins));
    return number;
  }

  update_kind operation_;
  llvm::Value* bins_;
  llvm::Value* data_ = nullptr;
  llvm::Value* count_ = nullptr;
};

} // namespace

std::vector<tally> find_tallies(llvm::Function& body, const kernel_interface& interface) {
  std::vector<tally> tallies;
  for (const accumulator& found : find_accumulators(body, interface)) {
    const hcamp_accumulator& entry = found.description;
    // A sum of floats would depend on the version, and blocks end in no order.
    if (!found.is_view || entry.element_bytes != bin_bytes ||
        found.updates.front()->isFloatingPointOperation() ||
        (entry.flags & HCAMP_ACCUMULATOR_MAY_BE_SHARED) == 0 ||
        (entry.flags & HCAMP_ACCUMULATOR_PRECEDES) != 0 || llvm::any_of(found.updates, has_fence) ||
        llvm::is_contained(llvm::map_range(tallies, std::mem_fn(&tally::offset)), entry.offset))
      return {};
    const update_kind operation = found.updates.front()->getOperation();
    tallies.push_back({entry.offset, operation == update_kind::Sub ? update_kind::Add : operation});
  }
  return tallies;
}

std::vector<requirement> collect_tallies(llvm::Function& entry, llvm::ArrayRef<tally> tallies,
                                         const block_place& place) {
  llvm::SmallVector<llvm::AtomicRMWInst*> updates;
  llvm::Instruction* end = nullptr;
  for (llvm::Instruction& instruction : llvm::instructions(entry))
    if (auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
      updates.push_back(update);
    else if (llvm::isa<llvm::ReturnInst>(instruction))
      end = &instruction;
  const auto barrier_before = [](llvm::Instruction* next) {
    llvm::IRBuilder<> builder(next);
    primitive::add_barrier(builder);
    return next->getPrevNode();
  };
  llvm::Instruction* const start = barrier_before(entry.getEntryBlock().getTerminator());
  barrier_before(end);

  std::vector<requirement> alignments;
  for (const tally& view : tallies) {
    bin_builder bins(*start, view, cost::bins_of_block / tallies.size());
    bins.clear(*start, place);
    for (llvm::AtomicRMWInst* update : updates)
      if (view_of(update->getPointerOperand()) == view.offset)
        bins.divert(*update);
    bins.pass_on(*end, place);
    alignments.push_back({view.offset, bin_bytes - 1});
  }
  return alignments;
}

} // namespace hcamp::compiler::nvptx
