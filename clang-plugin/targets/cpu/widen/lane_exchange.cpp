#include "targets/cpu/widen/widen_instruction.h"

#include "ir/primitives.h"
#include "targets/cpu/widen/widen_memory.h"

namespace hcamp::compiler::cpu {
namespace {

llvm::Value* lane_named(wide_builder& builder, llvm::Value* number) {
  return builder.CreateAnd(
      llvm::isa<llvm::Constant>(number) ? number : builder.CreateFreeze(number), builder.lanes - 1);
}

/// `sources` is one lane, or a vector of them.
llvm::Value* values_in_lanes(wide_builder& builder, llvm::Value* values, llvm::Value* sources) {
  if (!sources->getType()->isVectorTy())
    return builder.CreateExtractElement(values, sources);
  if (llvm::isa<llvm::ConstantDataVector, llvm::ConstantAggregateZero>(sources))
    return builder.CreateShuffleVector(values, llvm::PoisonValue::get(values->getType()), sources);
  const unsigned width = builder.processor.register_lanes;
  values = builder.CreateFreeze(values);
  if (builder.processor.has_masked_access && builder.lanes >= width)
    return builder.in_pieces(width, [&](unsigned start) {
      return pick_words(builder, values, builder.slice(sources, start, width));
    });
  llvm::Type* const number = builder.getInt32Ty();
  llvm::Value* const offers = builder.new_variable(values->getType());
  llvm::Value* const results = builder.new_variable(values->getType());
  builder.CreateStore(values, offers);
  builder.for_each_lane_with({{sources, number}}, nullptr, [&](llvm::Value* lane, auto source) {
    builder.CreateStore(builder.CreateLoad(number, builder.CreateGEP(number, offers, source)),
                        builder.CreateGEP(number, results, lane));
  });
  return builder.CreateLoad(values->getType(), results);
}

lane_values read_lanes(wide_builder& builder, llvm::ArrayRef<lane_values> operands,
                       llvm::Value* mask) {
  const lane_values &source = operands[1], &otherwise = operands[2];
  llvm::Value* const sources = lane_named(builder, source.wide ? source.wide : source.first);
  const auto read = [&](llvm::Value* values) { return values_in_lanes(builder, values, sources); };
  llvm::Value* const offers = builder.wide(operands[0]);
  if (otherwise.wide == nullptr) {
    llvm::Value* const result = read(builder.blend(mask, offers, builder.wide(otherwise)));
    return source.wide != nullptr ? lane_values{.wide = result} : lane_values{.first = result};
  }
  llvm::Value* result = read(offers);
  if (source.wide == nullptr)
    result = builder.broadcast(result);
  if (mask != nullptr)
    result =
        builder.CreateSelect(builder.CreateIsNeg(read(builder.CreateSExt(mask, offers->getType()))),
                             result, otherwise.wide);
  return {.wide = result};
}

llvm::Value* last_senders(wide_builder& builder, llvm::Value* receivers, llvm::Value* mask) {
  llvm::Type* const number = builder.getInt32Ty();
  llvm::Value* const inboxes = builder.new_variable(receivers->getType());
  builder.CreateStore(llvm::Constant::getAllOnesValue(receivers->getType()), inboxes);
  builder.for_each_lane_with({{lane_named(builder, receivers), number}}, mask,
                             [&](llvm::Value* lane, llvm::ArrayRef<llvm::Value*> own) {
                               builder.CreateStore(builder.CreateTrunc(lane, number),
                                                   builder.CreateGEP(number, inboxes, own));
                             });
  return builder.CreateLoad(receivers->getType(), inboxes);
}

} // namespace

lane_values widen_exchange(wide_builder& builder, const llvm::CallInst& call,
                           llvm::ArrayRef<lane_values> operands, llvm::Value* mask) {
  if (primitive::calls(call, primitive::step))
    return {};
  if (primitive::calls(call, primitive::read_lane))
    return read_lanes(builder, operands, mask);
  llvm::Value* const operand = builder.wide(operands[0]);
  if (primitive::calls(call, primitive::last_sender))
    return {.wide = last_senders(builder, operand, mask)};
  llvm::Value* const votes = builder.CreateFreeze(builder.CreateIsNotNull(operand));
  return {.first = builder.mask_bits(mask != nullptr ? builder.CreateAnd(mask, votes) : votes)};
}

} // namespace hcamp::compiler::cpu
