#include "targets/cpu/widen/widen_memory.h"

#include "ir/passes.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::cpu {
namespace {

/// The wide value if all that is uniform were `start`, and no limit were reached. May be null.
llvm::Constant* value_at(llvm::Value* value, unsigned start, int& budget) {
  auto* const step = llvm::dyn_cast<llvm::Instruction>(value);
  if (step == nullptr || !step->getType()->isIntOrIntVectorTy() || --budget < 0)
    return llvm::dyn_cast<llvm::Constant>(value);
  if (llvm::getSplatValue(step) != nullptr)
    return llvm::ConstantInt::get(step->getType(), start);
  if (llvm::isa<llvm::FreezeInst, llvm::MinMaxIntrinsic>(step))
    return value_at(step->getOperand(llvm::getSplatValue(step->getOperand(0)) != nullptr &&
                                     step->getNumOperands() > 1),
                    start, budget);
  llvm::SmallVector<llvm::Constant*, 2> operands;
  for (llvm::Value* operand : step->operands())
    if (!(step->isBinaryOp() || step->isCast()) ||
        operands.emplace_back(value_at(operand, start, budget)) == nullptr)
      return nullptr;
  return llvm::ConstantFoldInstOperands(step, operands, step->getDataLayout());
}

/// Each lane's distance from the lowest. Empty if they are unknown, or far apart.
llvm::SmallVector<int> places_at(llvm::Value* numbers, unsigned start) {
  constexpr int widest_step = 4;
  int budget = 24;
  const auto* const known =
      llvm::dyn_cast_or_null<llvm::ConstantDataVector>(value_at(numbers, start, budget));
  llvm::SmallVector<int> places;
  for (unsigned lane = 0; known != nullptr && lane < known->getNumElements(); ++lane)
    places.push_back(static_cast<int>(known->getElementAsInteger(lane)));
  const std::int64_t lowest = places.empty() ? 0 : *llvm::min_element(places);
  for (int& place : places) {
    if (place - lowest >= widest_step * std::ssize(places))
      return {};
    place -= lowest;
  }
  return places;
}

} // namespace

llvm::Value* widen_by_period(const wide_access& access, llvm::Value* addresses,
                             wide_builder::emitter otherwise) {
  constexpr unsigned round_number = 1024;
  wide_builder& builder = access.builder;
  const auto indices = is_enabled(pass::periodic_loads) && access.is_load() &&
                               access.mask == nullptr && access.address().first == nullptr &&
                               access.bytes <= 8
                           ? lane_indices::of(builder, addresses, access.bytes)
                           : std::nullopt;
  llvm::SmallVector<int> places =
      indices ? places_at(indices->numbers, round_number) : llvm::SmallVector<int>();
  if (places.empty() || places != places_at(indices->numbers, round_number + builder.row_lanes))
    return otherwise();

  llvm::Value* const lowest =
      builder.CreateExtractElement(indices->numbers, llvm::find(places, 0) - places.begin());
  const llvm::SmallVector<std::uint32_t> distances(places.begin(), places.end());
  llvm::Value* const expected = builder.CreateAdd(
      builder.broadcast(lowest),
      builder.CreateZExt(llvm::ConstantDataVector::get(builder.getContext(), distances),
                         indices->numbers->getType()));
  const int span = *llvm::max_element(places) + 1,
            half = static_cast<int>(llvm::bit_floor<unsigned>(span));
  llvm::Value* const never_wraps =
      builder.CreateICmpULT(lowest, llvm::ConstantInt::get(lowest->getType(), INT32_MAX - span));
  return builder.choose(
      builder.CreateAnd(never_wraps, builder.CreateIsNull(builder.CreateOrReduce(
                                         builder.CreateXor(indices->numbers, expected)))),
      [&] {
        // They overlap, so that they end at the last element that is needed.
        const auto load_from = [&](int place) {
          return access.load(
              half,
              builder.CreateGEP(access.element_type(), indices->base,
                                builder.CreateAdd(builder.CreateZExt(lowest, builder.getInt64Ty()),
                                                  builder.getInt64(place))),
              nullptr);
        };
        for (int& place : places)
          place += place < half ? 0 : 2 * half - span;
        llvm::Value* const low = load_from(0);
        return access.loaded([&](unsigned /*field*/) {
          return builder.CreateShuffleVector(low, load_from(span - half), places);
        });
      },
      otherwise, 200);
}

} // namespace hcamp::compiler::cpu
