#include "targets/cpu/regions/barrier_split.h"

#include "ir/effort.h"
#include "ir/primitives.h"
#include "ir/reachable_blocks.h"
#include "lowering/barriers.h"
#include "targets/cpu/regions/slot_sharing.h"
#include "targets/cpu/thread/thread_function.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace hcamp::compiler::cpu {
namespace {

/// The resumptions from which a thread gets to a use of the value without passing another.
llvm::SmallVector<llvm::BasicBlock*> crossings_of(llvm::Instruction& value,
                                                  const block_set& resumptions) {
  llvm::SmallVector<llvm::BasicBlock*> pending;
  for (const llvm::Use& use : value.uses()) {
    auto* const user = llvm::cast<llvm::Instruction>(use.getUser());
    const auto* const phi = llvm::dyn_cast<llvm::PHINode>(user);
    pending.push_back(phi != nullptr ? phi->getIncomingBlock(use) : user->getParent());
  }
  llvm::SmallVector<llvm::BasicBlock*> crossings;
  for (block_set seen = {value.getParent()}; !pending.empty();) {
    llvm::BasicBlock* const block = pending.pop_back_val();
    if (!seen.insert(block).second)
      continue;
    if (resumptions.contains(block))
      crossings.push_back(block);
    else
      llvm::append_range(pending, llvm::predecessors(block));
  }
  return crossings;
}

/// Saves each value that crosses a barrier where it is computed, and restores it afterwards.
class value_carrier {
public:
  value_carrier(llvm::Function& body, const control_flow& flow, const shape_analysis& shapes,
                divergence straying, scratch_layout& layout)
      : body_(body), flow_(flow), shapes_(shapes), straying_(straying), slots_(layout) {}

  /// Gives the type of the values that are kept once.
  llvm::StructType* carry_all(const block_set& resumptions) {
    llvm::MapVector<llvm::Instruction*, llvm::SmallVector<llvm::BasicBlock*>> crossings;
    for (llvm::Instruction& value : llvm::instructions(body_))
      if (auto places = crossings_of(value, resumptions); !places.empty()) {
        plan(value, places);
        crossings[&value] = std::move(places);
      }
    kept_ = llvm::StructType::get(body_.getContext(), kept_types_);

    // All restores are made before any use is redirected, since they copy the original code.
    llvm::MapVector<llvm::Instruction*, llvm::SmallVector<llvm::Instruction*>> restored;
    for (const auto& [value, places] : crossings)
      for (llvm::BasicBlock* place : places) {
        llvm::IRBuilder<> builder(&place->front());
        restored[value].push_back(llvm::cast<llvm::Instruction>(restore(builder, value)));
      }
    for (const auto& [value, copies] : restored)
      redirect_uses(*value, copies);
    for (const auto& [value, place] : stored_) {
      llvm::IRBuilder<> builder(value->getParent(), *value->getInsertionPointAfterDef());
      builder.CreateStore(value, address_of(builder, *value, kept_after));
    }
    return kept_;
  }

  llvm::SmallVector<const llvm::Instruction*> kept_once;

private:
  struct storage {
    bool is_kept_once;
    std::uint64_t position; ///< A field of kept_, or an offset in the scratch memory.
  };

  bool can_keep_once(const llvm::Instruction& value) const {
    return straying_ != divergence::any && shapes_.of(&value).is_uniform() &&
           (straying_ == divergence::none || !is_in_uneven_loop(value));
  }

  /// A thread that returns from such a loop would overwrite the value of a later iteration, which
  /// the others may have reached without a barrier.
  bool is_in_uneven_loop(const llvm::Instruction& value) const {
    const llvm::Loop* const loop = flow_.loop_of(value.getParent());
    return loop != nullptr &&
           llvm::any_of(loop->getOutermostLoop()->getLoopsInPreorder(),
                        [&](const llvm::Loop* part) { return shapes_.diverges(part); });
  }

  static bool is_cheap(const llvm::Instruction& value) {
    if (const auto* const call = llvm::dyn_cast<llvm::CallInst>(&value))
      return call->getCalledFunction()->getName() == primitive::dynamic_tile_memory ||
             (call->getType()->isIntegerTy() && call->getCalledFunction()->isSpeculatable());
    const bool divides_by_variable =
        value.isIntDivRem() && !llvm::isa<llvm::Constant>(value.getOperand(1));
    return value.hasMetadata(llvm::LLVMContext::MD_invariant_load) ||
           (value.getType()->isIntOrPtrTy() && !divides_by_variable &&
            llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst, llvm::ICmpInst,
                      llvm::SelectInst, llvm::FreezeInst>(value));
  }

  /// Whether a few instructions give the value from parameters and, if `kept` is given, from
  /// values that can be kept once, which are added to it.
  bool can_recompute(llvm::Value& value, int& budget,
                     llvm::SmallVectorImpl<llvm::Instruction*>* kept) const {
    auto* const instruction = llvm::dyn_cast<llvm::Instruction>(&value);
    if (instruction == nullptr)
      return true;
    if (kept != nullptr && can_keep_once(*instruction)) {
      kept->push_back(instruction);
      return true;
    }
    if (instruction->hasMetadata(tile_length_mark) && can_keep_once(*instruction))
      return false;
    --budget;
    return budget >= 0 && is_cheap(*instruction) &&
           llvm::all_of(instruction->operands(), [&](llvm::Value* operand) {
             return can_recompute(*operand, budget, kept);
           });
  }

  void plan(llvm::Instruction& value, llvm::ArrayRef<llvm::BasicBlock*> crossings) {
    constexpr int most_instructions = 24;
    int budget = most_instructions;
    llvm::SmallVector<llvm::Instruction*> inputs;
    if (stored_.contains(&value) ||
        can_recompute(value, budget, can_keep_once(value) ? nullptr : &inputs)) {
      for (llvm::Instruction* input : inputs)
        plan(*input, crossings);
    } else if (can_keep_once(value)) {
      stored_[&value] = {true, kept_types_.size()};
      kept_types_.push_back(value.getType());
      kept_once.push_back(&value);
    } else {
      stored_[&value] = {false, slots_.place(value, crossings)};
    }
  }

  std::uint64_t size_of(const llvm::Value& value) const {
    return body_.getDataLayout().getTypeAllocSize(value.getType());
  }

  llvm::Value* address_of(llvm::IRBuilder<>& builder, llvm::Instruction& value,
                          thread_parameter kept) const {
    const storage place = stored_.lookup(&value);
    return place.is_kept_once
               ? builder.CreateStructGEP(kept_, body_.getArg(kept), place.position)
               : scratch_layout::own_element(builder, place.position, size_of(value));
  }

  llvm::Value* restore(llvm::IRBuilder<>& builder, llvm::Value* value) {
    auto* const instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (instruction == nullptr)
      return value;
    if (stored_.contains(instruction))
      return builder.CreateLoad(value->getType(), address_of(builder, *instruction, kept_before));
    llvm::Instruction* const copy = instruction->clone();
    for (llvm::Use& operand : copy->operands())
      operand.set(restore(builder, operand));
    return builder.Insert(copy);
  }

  static void redirect_uses(llvm::Instruction& value, llvm::ArrayRef<llvm::Instruction*> copies) {
    llvm::SSAUpdater updater;
    updater.Initialize(value.getType(), value.getName());
    updater.AddAvailableValue(value.getParent(), &value);
    for (llvm::Instruction* copy : copies)
      updater.AddAvailableValue(copy->getParent(), copy);
    llvm::SmallVector<llvm::Use*> uses(llvm::make_pointer_range(value.uses()));
    for (llvm::Use* use : uses)
      updater.RewriteUseAfterInsertions(*use);
  }

  llvm::Function& body_;
  const control_flow& flow_;
  const shape_analysis& shapes_;
  divergence straying_;
  slot_sharing slots_;
  llvm::MapVector<llvm::Instruction*, storage> stored_;
  llvm::SmallVector<llvm::Type*> kept_types_ = {llvm::Type::getInt32Ty(body_.getContext())};
  llvm::StructType* kept_ = nullptr;
};

llvm::Value* next_region_address(llvm::IRBuilder<>& builder, const region_set& set) {
  return set.next_region_of_thread
             ? scratch_layout::own_element(builder, *set.next_region_of_thread, sizeof no_region)
             : builder.GetInsertBlock()->getParent()->getArg(kept_after);
}

/// Copies what can be reached from the start, in a body whose barriers have become returns.
llvm::Function* cut_region(llvm::BasicBlock* start, unsigned number, const region_set& set) {
  llvm::Function& region = copy_reachable_blocks(*start);
  llvm::BasicBlock* const first = &region.front();
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(region.getContext(), "", &region, first));
  if (number > 0 && set.next_region_of_thread) {
    llvm::BasicBlock* const skip = llvm::BasicBlock::Create(region.getContext(), "", &region);
    llvm::Value* const awaited =
        builder.CreateLoad(builder.getInt32Ty(), next_region_address(builder, set));
    builder.CreateCondBr(builder.CreateICmpEQ(awaited, builder.getInt32(number)), first, skip);
    llvm::IRBuilder<>(skip).CreateRetVoid();
  } else {
    builder.CreateBr(first);
  }
  return &region;
}

/// What is uniform here is the same for all threads of a launch.
shape_analysis analyse_launch(const llvm::Function& body, const control_flow& flow) {
  shape_map inputs;
  for (unsigned position = thread_x; position <= thread_slot; ++position)
    inputs[body.getArg(position)] = shape::varying();
  for (const llvm::Instruction& step : llvm::instructions(body))
    if (step.hasMetadata(tile_length_mark))
      inputs[&step] = shape::uniform();
    else if (step.mayReadFromMemory() && !step.hasMetadata(llvm::LLVMContext::MD_invariant_load))
      inputs[&step] = shape::varying();
  return {flow, std::move(inputs)};
}

} // namespace

std::optional<kept_kind> region_set::kind_read_by(const llvm::Instruction& instruction) const {
  llvm::APInt offset(64, 0);
  const llvm::DataLayout& layout = instruction.getDataLayout();
  if (!llvm::isa<llvm::LoadInst>(instruction) ||
      instruction.getOperand(0)->stripAndAccumulateInBoundsConstantOffsets(layout, offset) !=
          instruction.getFunction()->getArg(kept_before))
    return std::nullopt;
  return kinds[layout.getStructLayout(kept)->getElementContainingOffset(offset.getZExtValue())];
}

shape_analysis analyse_tile(const llvm::Function& body, const control_flow& flow) {
  shape_map inputs;
  for (const thread_parameter position : {thread_x, thread_y, thread_z, thread_slot})
    inputs[body.getArg(position)] = shape::varying();
  return {flow, std::move(inputs)};
}

region_set split_at_barriers(kernel_module& kernel, scratch_layout& layout) {
  llvm::Function& body = *std::exchange(kernel.body, nullptr);
  const block_set resumptions = cut_barriers(*kernel.module);
  if (resumptions.empty())
    return {{&body},
            {},
            llvm::StructType::get(llvm::Type::getInt32Ty(body.getContext())),
            std::nullopt};

  const control_flow flow(body);
  const shape_analysis shapes = analyse_tile(body, flow);
  const divergence straying = find_divergence(body, shapes, resumptions);

  region_set set;
  const shape_analysis in_launch = analyse_launch(body, flow);
  set.tiles_stay_together = find_divergence(body, in_launch, resumptions) == divergence::none;
  value_carrier carrier(body, flow, shapes, straying, layout);
  set.kept = carrier.carry_all(resumptions);
  for (const llvm::Instruction* value : carrier.kept_once)
    set.kinds.push_back(value->hasMetadata(tile_length_mark) ? kept_kind::tile_length
                        : in_launch.of(value).is_uniform()   ? kept_kind::same_in_all_tiles
                                                             : kept_kind::own);
  // LLVM would look back along a chain of regions from each of their loops.
  const bool is_chain = current_effort() == effort::full;
  set.may_run_any = straying == divergence::any || !is_chain;
  if (straying != divergence::none)
    set.next_region_of_thread = layout.reserve_slots(sizeof no_region);

  // In this order, running the lowest region that any thread awaits lets stragglers catch up.
  llvm::SmallVector<llvm::BasicBlock*> starts = {&body.getEntryBlock()};
  llvm::copy_if(flow.order(), std::back_inserter(starts),
                [&](const llvm::BasicBlock* block) { return resumptions.contains(block); });
  llvm::MapVector<llvm::BasicBlock*, std::uint32_t> exits;
  for (llvm::BasicBlock& block : body)
    if (llvm::isa<llvm::ReturnInst>(block.getTerminator()))
      exits[&block] = no_region;
  for (unsigned next = 1; next < starts.size(); ++next)
    exits[starts[next]->getSinglePredecessor()] = next;
  for (const auto& [block, next] : exits) {
    block->getTerminator()->eraseFromParent();
    llvm::IRBuilder<> builder(block);
    builder.CreateStore(builder.getInt32(next), next_region_address(builder, set));
    builder.CreateRetVoid();
  }
  for (const auto& [number, start] : llvm::enumerate(starts)) {
    set.regions.push_back(cut_region(start, number, set));
    llvm::SmallVector<unsigned>& followers = set.followers.emplace_back();
    for (llvm::BasicBlock* block : llvm::depth_first(start))
      if (is_chain && llvm::succ_empty(block) && exits.lookup(block) != no_region)
        followers.push_back(exits.lookup(block));
  }
  body.eraseFromParent();
  return set;
}

} // namespace hcamp::compiler::cpu
