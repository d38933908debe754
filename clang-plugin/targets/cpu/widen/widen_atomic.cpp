#include "targets/cpu/widen/widen_atomic.h"

namespace hcamp::compiler::cpu {
namespace {

struct reduction {
  llvm::Intrinsic::ID intrinsic;
  llvm::APInt identity;
};

std::optional<reduction> reduction_for(const llvm::AtomicRMWInst& atomic) {
  using llvm::APInt;
  using llvm::AtomicRMWInst;
  namespace id = llvm::Intrinsic;
  const unsigned bits = atomic.getType()->getScalarSizeInBits();
  switch (atomic.getOperation()) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
    return reduction{id::vector_reduce_add, APInt::getZero(bits)};
  case AtomicRMWInst::And:
    return reduction{id::vector_reduce_and, APInt::getAllOnes(bits)};
  case AtomicRMWInst::Or:
    return reduction{id::vector_reduce_or, APInt::getZero(bits)};
  case AtomicRMWInst::Xor:
    return reduction{id::vector_reduce_xor, APInt::getZero(bits)};
  case AtomicRMWInst::Max:
    return reduction{id::vector_reduce_smax, APInt::getSignedMinValue(bits)};
  case AtomicRMWInst::Min:
    return reduction{id::vector_reduce_smin, APInt::getSignedMaxValue(bits)};
  case AtomicRMWInst::UMax:
    return reduction{id::vector_reduce_umax, APInt::getZero(bits)};
  case AtomicRMWInst::UMin:
    return reduction{id::vector_reduce_umin, APInt::getAllOnes(bits)};
  default:
    return std::nullopt;
  }
}

/// Each lane gets the sum of the lanes up to itself.
llvm::Value* running_sums(wide_builder& builder, llvm::Value* values) {
  for (unsigned distance = 1; distance < builder.lanes; distance *= 2) {
    llvm::SmallVector<int> picks;
    for (unsigned lane = 0; lane < builder.lanes; ++lane)
      picks.push_back(static_cast<int>(builder.lanes + lane - distance));
    values = builder.CreateAdd(
        values, builder.CreateShuffleVector(llvm::Constant::getNullValue(values->getType()), values,
                                            picks));
  }
  return values;
}

} // namespace

llvm::Value* widen_atomic(wide_builder& builder, const llvm::AtomicRMWInst& atomic,
                          llvm::ArrayRef<lane_values> operands, llvm::Value* mask) {
  const std::optional<reduction> combination = reduction_for(atomic);
  const bool has_one_address = operands.front().wide == nullptr;
  if (!has_one_address || !combination ||
      (!atomic.use_empty() && combination->intrinsic != llvm::Intrinsic::vector_reduce_add))
    return builder.lane_by_lane(atomic, operands, mask);
  llvm::Value* const contributions =
      builder.blend(mask, builder.wide(operands.back()),
                    builder.broadcast(builder.getInt(combination->identity)));
  llvm::Instruction* const combined = atomic.clone();
  combined->setOperand(0, operands.front().first);
  combined->setOperand(1, builder.CreateUnaryIntrinsic(combination->intrinsic, contributions));
  builder.Insert(combined);
  if (atomic.use_empty())
    return llvm::PoisonValue::get(builder.wide_type(atomic.getType()));
  llvm::Value* const earlier =
      builder.CreateSub(running_sums(builder, contributions), contributions);
  return builder.CreateBinOp(atomic.getOperation() == llvm::AtomicRMWInst::Add
                                 ? llvm::Instruction::Add
                                 : llvm::Instruction::Sub,
                             builder.broadcast(combined), earlier);
}

} // namespace hcamp::compiler::cpu
