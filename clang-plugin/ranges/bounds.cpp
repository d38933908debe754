#include "ranges/bounds.h"

#include "ir/primitives.h"

#include <llvm/Analysis/Utils/Local.h>

#include <map>

namespace hcamp::compiler::ranges {
namespace {

using llvm::Value;
namespace id = llvm::Intrinsic;

constexpr std::array position_fields = {&position::start, &position::offset, &position::bytes};

position unchecked_position(llvm::IRBuilder<>& builder, Value* pointer) {
  constexpr std::int64_t middle = std::int64_t{1} << 61;
  return {builder.CreatePtrAdd(pointer, builder.getInt64(-middle)), builder.getInt64(middle),
          builder.getInt64(2 * middle)};
}

} // namespace

bounds::bounds(llvm::Function& body, const kernel_interface& interface)
    : body_(body), interface_(interface), origins_(body, interface), at_start_(body.getContext()),
      anchors_(origins_.all().size()) {
  // The bounds are computed after the locals and before all else.
  llvm::BasicBlock* const entry =
      llvm::BasicBlock::Create(body.getContext(), "", &body, &body.front());
  at_start_.SetInsertPoint(llvm::BranchInst::Create(entry->getNextNode(), entry));
  for (const memory& known : origins_.all())
    if (auto* const local = llvm::dyn_cast_or_null<llvm::AllocaInst>(known.start))
      local->moveBefore(entry->getTerminator());
}

Value* bounds::argument(llvm::Type* type, std::uint64_t offset) {
  llvm::LoadInst* const load = at_start_.CreateLoad(
      type, at_start_.CreateConstInBoundsGEP1_64(at_start_.getInt8Ty(), body_.getArg(0), offset));
  load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                    llvm::MDNode::get(body_.getContext(), {}));
  return load;
}

const bounds::anchor& bounds::anchor_of(unsigned number) {
  anchor& found = anchors_[number];
  if (found.pointer != nullptr)
    return found;
  const memory& source = origins_.all()[number];
  llvm::Type* const size = at_start_.getInt64Ty();
  found = {source.start, at_start_.getInt64(0), at_start_.getInt64(source.bytes)};
  if (source.form == memory::kind::view) {
    found = {argument(at_start_.getPtrTy(), source.view_offset),
             argument(size, source.view_offset + offsetof(hcamp_bound_view, bytes_before)),
             argument(size, source.view_offset + offsetof(hcamp_bound_view, bytes_after))};
  } else if (source.form == memory::kind::tile_segment) {
    found.pointer =
        at_start_.CreateCall(body_.getParent()->getFunction(primitive::dynamic_tile_memory));
    Value* const dynamic = argument(
        at_start_.getInt32Ty(), interface_.grid_offset + offsetof(hcamp_grid, dynamic_tile_bytes));
    found.bytes_after = at_start_.CreateAdd(at_start_.CreateZExt(dynamic, size), found.bytes_after);
  }
  return found;
}

Value* bounds::units_from(const Value* start, std::uint64_t unit) {
  const std::optional<unsigned> number = origins_.started_by(start);
  return number && number != origins::unchecked
             ? at_start_.CreateUDiv(anchor_of(*number).bytes_after, at_start_.getInt64(unit))
             : nullptr;
}

/// Or a large kernel would keep a copy of each for each access, from its start on.
void bounds::merge_repeated_bounds() {
  std::map<llvm::SmallVector<Value*, 3>, llvm::SmallVector<llvm::Instruction*, 1>> by_operands;
  for (llvm::Instruction& bound : llvm::make_early_inc_range(*at_start_.GetInsertBlock())) {
    if (llvm::isa<llvm::AllocaInst>(bound))
      continue;
    auto& similar = by_operands[llvm::SmallVector<Value*, 3>(bound.operand_values())];
    const auto* const twin =
        llvm::find_if(similar, [&](const auto* other) { return other->isIdenticalTo(&bound); });
    if (twin != similar.end())
      primitive::replace(bound, *twin);
    else
      similar.push_back(&bound);
  }
}

position bounds::locate(llvm::IRBuilder<>& builder, Value* address) {
  position found = position_of(address);
  // An index that overflowed could otherwise be one value to the test and another to the access.
  found.offset = builder.CreateFreeze(found.offset);
  return found;
}

position bounds::position_of(Value* pointer) {
  if (const auto found = positions_.find(pointer); found != positions_.end())
    return found->second;
  auto* const step = llvm::dyn_cast<llvm::GEPOperator>(pointer);
  position found =
      step != nullptr ? position_of(step->getPointerOperand()) : position_of_source(pointer);
  if (step != nullptr) {
    auto* const place = llvm::dyn_cast<llvm::Instruction>(step);
    llvm::IRBuilder<> builder(place != nullptr ? place : &*at_start_.GetInsertPoint());
    found.offset = builder.CreateAdd(
        found.offset, llvm::emitGEPOffset(&builder, body_.getDataLayout(), step, true));
  }
  return positions_[pointer] = found;
}

position bounds::position_of_source(Value* pointer) {
  const memory_set sources = origins_.of(pointer);
  if (sources.none())
    return {pointer, at_start_.getInt64(0), at_start_.getInt64(0)};
  auto* const instruction = llvm::dyn_cast<llvm::Instruction>(pointer);
  if (sources.find_last() == origins::unchecked) {
    llvm::IRBuilder<> builder(instruction != nullptr ? &**instruction->getInsertionPointAfterDef()
                                                     : &*at_start_.GetInsertPoint());
    return unchecked_position(builder, pointer);
  }
  if (const std::optional<unsigned> number = origins_.started_by(pointer)) {
    const anchor& base = anchor_of(*number);
    return {at_start_.CreatePtrAdd(base.pointer, at_start_.CreateNeg(base.bytes_before)),
            base.bytes_before, at_start_.CreateAdd(base.bytes_before, base.bytes_after)};
  }

  llvm::IRBuilder<> builder(instruction);
  position found{};
  if (auto* const choice = llvm::dyn_cast<llvm::SelectInst>(pointer)) {
    const position if_true = position_of(choice->getTrueValue());
    const position if_false = position_of(choice->getFalseValue());
    Value* const condition = builder.CreateFreeze(choice->getCondition());
    for (const auto field : position_fields)
      found.*field = builder.CreateSelect(condition, if_true.*field, if_false.*field);
    return found;
  }
  auto* const phi = llvm::dyn_cast<llvm::PHINode>(pointer);
  if (phi == nullptr)
    return by_value(*instruction);
  for (const auto field : position_fields)
    found.*field =
        builder.CreatePHI(field == &position::start ? phi->getType() : builder.getInt64Ty(),
                          phi->getNumIncomingValues());
  positions_[phi] = found;
  for (const auto& [from, incoming] : llvm::zip(phi->blocks(), phi->incoming_values())) {
    const position arriving = position_of(incoming);
    for (const auto field : position_fields)
      llvm::cast<llvm::PHINode>(found.*field)->addIncoming(arriving.*field, from);
  }
  return found;
}

/// A pointer that comes out of memory or an integer belongs to the nearest of its possible origins.
/// If it is in several, it may use them all. If it is in none and may be raw, it is raw.
position bounds::by_value(llvm::Instruction& pointer) {
  llvm::IRBuilder<> builder(&**pointer.getInsertionPointAfterDef());
  llvm::Type* const size = builder.getInt64Ty();
  Value* const place = builder.CreateFreeze(builder.CreatePtrToInt(&pointer, size));
  const auto distance_up = [&](Value* from, Value* to) {
    return builder.CreateBinaryIntrinsic(id::usub_sat, to, from);
  };
  const memory_set sources = origins_.of(&pointer);
  Value* nearest = builder.getInt64(-1);
  Value* low = place;
  Value* high = place;
  for (const unsigned number : sources.set_bits()) {
    if (number == origins::unchecked)
      continue;
    const anchor& base = anchor_of(number);
    Value* const first = builder.CreatePtrToInt(base.pointer, size);
    Value* const begin = builder.CreateSub(first, base.bytes_before);
    Value* const end = builder.CreateAdd(first, base.bytes_after);
    Value* const distance = builder.CreateOr(distance_up(place, begin), distance_up(end, place));
    Value* const is_nearer = builder.CreateICmpULT(distance, nearest);
    Value* const is_in_both = builder.CreateIsNull(builder.CreateOr(distance, nearest));
    const auto updated = [&](Value* so_far, Value* own, id::ID wider) {
      return builder.CreateSelect(is_in_both, builder.CreateBinaryIntrinsic(wider, so_far, own),
                                  builder.CreateSelect(is_nearer, own, so_far));
    };
    low = updated(low, begin, id::umin);
    high = updated(high, end, id::umax);
    nearest = builder.CreateSelect(is_nearer, distance, nearest);
  }
  position found{builder.CreatePtrAdd(&pointer, builder.CreateSub(low, place)),
                 builder.CreateSub(place, low), builder.CreateSub(high, low)};
  if (sources.test(origins::unchecked)) {
    const position raw = unchecked_position(builder, &pointer);
    Value* const is_raw = builder.CreateIsNotNull(nearest);
    for (const auto field : position_fields)
      found.*field = builder.CreateSelect(is_raw, raw.*field, found.*field);
  }
  return found;
}

tested_address bounds::test(llvm::IRBuilder<>& builder, Value* address, std::uint64_t bytes,
                            llvm::Align alignment) {
  if (const std::optional<tested_address> result = test_index(builder, address, bytes, alignment))
    return *result;
  const position found = locate(builder, address);
  Value* const places =
      builder.CreateBinaryIntrinsic(id::usub_sat, found.bytes, builder.getInt64(bytes - 1));
  return {builder.CreateICmpULT(found.offset, places),
          builder.CreatePtrAdd(found.start, found.offset)};
}

} // namespace hcamp::compiler::ranges
