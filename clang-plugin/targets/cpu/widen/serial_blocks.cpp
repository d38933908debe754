#include "targets/cpu/widen/serial_blocks.h"

#include "targets/cpu/memory/prefetching.h"
#include "targets/cpu/memory/turn_taking.h"
#include "targets/cpu/thread/region_analysis.h"

namespace hcamp::compiler::cpu {
namespace {

constexpr unsigned most_instructions_an_atomic = 3;

/// Whether it may matter when the instruction runs, relative to the block's other accesses.
bool has_place_in_order(const llvm::Instruction& instruction) {
  if (const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction)) {
    const llvm::Value* const object = llvm::getUnderlyingObject(address);
    const llvm::Function& region = *instruction.getFunction();
    return !instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load) &&
           object != region.getArg(kept_before) && object != region.getArg(kept_after);
  }
  return instruction.mayReadOrWriteMemory() && !is_prefetch(instruction) &&
         !is_turn_mark(instruction);
}

llvm::Value* value_in_lane(wide_builder& builder, llvm::Value* first, std::int64_t stride,
                           llvm::Value* lane) {
  llvm::Value* const offset = builder.CreateMul(lane, builder.getInt64(stride));
  return first->getType()->isPointerTy()
             ? builder.CreatePtrAdd(first, offset)
             : builder.CreateAdd(first, builder.CreateTrunc(offset, first->getType()));
}

} // namespace

std::optional<serial_block> serial_block::plan(const llvm::BasicBlock& block,
                                               const shape_analysis& shapes) {
  unsigned atomics = 0;
  for (const llvm::Instruction& instruction : block)
    if (llvm::isa<llvm::AtomicRMWInst>(instruction)) {
      // Updates of one address are combined across the lanes.
      if (shapes.of(instruction.getOperand(0)).is_uniform())
        return std::nullopt;
      ++atomics;
    }
  if (atomics == 0)
    return std::nullopt;

  serial_block found(shapes);
  for (const llvm::Instruction& instruction : block) {
    const auto is_ordered = [&](const llvm::Value* operand) {
      return found.ordered_.contains(llvm::dyn_cast<llvm::Instruction>(operand));
    };
    if (!has_place_in_order(instruction) && llvm::none_of(instruction.operands(), is_ordered))
      continue;
    const auto needs_vector = [&](const llvm::User* user) {
      return llvm::isa<llvm::PHINode>(user) ||
             llvm::cast<llvm::Instruction>(user)->getParent() != &block;
    };
    if (instruction.isTerminator() || llvm::any_of(instruction.users(), needs_vector) ||
        (llvm::isa<llvm::StoreInst>(instruction) && !has_place_in_order(instruction)))
      return std::nullopt;
    found.ordered_.insert(&instruction);
    found.add_sources(instruction);
  }
  const std::size_t others = llvm::count_if(found.steps_, [](const llvm::Instruction* step) {
    return !llvm::isa<llvm::AtomicRMWInst, llvm::GetElementPtrInst, llvm::SExtInst, llvm::ZExtInst,
                      llvm::TruncInst>(step);
  });
  return others <= most_instructions_an_atomic * atomics ? std::optional(found) : std::nullopt;
}

void serial_block::add_sources(const llvm::Instruction& instruction) {
  for (llvm::Value* operand : instruction.operands()) {
    const auto* const source = llvm::dyn_cast<llvm::Instruction>(operand);
    if (steps_.contains(source))
      continue;
    if (source != nullptr && source->getParent() == instruction.getParent() &&
        !llvm::isa<llvm::PHINode>(source) && shapes_->of(source).is_varying())
      add_sources(*source);
    else
      inputs_.insert(operand);
  }
  steps_.insert(&instruction);
}

void serial_block::emit(wide_builder& builder, value_lookup values_of, llvm::Value* mask) const {
  // Only an inactive lane's overflow can break a stride that is no guess.
  const auto follows_stride = [&](llvm::Value* input) {
    const shape form = shapes_->of(input);
    return form.is_linear() && !form.is_guess && builder.rows == 1 &&
           (mask == nullptr || values_of(input).stride_holds == nullptr);
  };
  llvm::SmallVector<wide_builder::lane_input> sources;
  for (llvm::Value* input : inputs_) {
    const lane_values values = values_of(input);
    sources.push_back({values.wide == nullptr || follows_stride(input) ? values.first : values.wide,
                       input->getType()});
  }
  builder.for_each_lane_with(
      sources, mask, [&](llvm::Value* lane, llvm::ArrayRef<llvm::Value*> own_inputs) {
        llvm::DenseMap<const llvm::Value*, llvm::Value*> own;
        for (const auto& [input, value] : llvm::zip(inputs_, own_inputs))
          own[input] = follows_stride(input)
                           ? value_in_lane(builder, value, shapes_->of(input).stride, lane)
                           : value;
        for (const llvm::Instruction* step : steps_) {
          if (step->isAtomic())
            builder.report_slow(*step, "this atomic operation runs lane by lane");
          llvm::Instruction* const copy = step->clone();
          for (llvm::Use& operand : copy->operands())
            operand.set(own.lookup(operand));
          builder.SetCurrentDebugLocation(step->getDebugLoc());
          own[step] = builder.Insert(copy);
        }
      });
}

} // namespace hcamp::compiler::cpu
