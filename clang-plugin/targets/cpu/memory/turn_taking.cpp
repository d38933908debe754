#include "targets/cpu/memory/turn_taking.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace hcamp::compiler::cpu {
namespace {

/// Called in each iteration. Its argument says whether the step is long in this launch.
constexpr llvm::StringLiteral turn_mark = "hcamp.turn";
/// A short loop is over before its first pause.
constexpr unsigned iterations_in_first_turn = 4;
/// The frames lie on the stack.
constexpr std::uint64_t most_bytes_in_frames = 32 << 10;

llvm::SmallVector<llvm::CallInst*> marks_in(llvm::Function& function) {
  llvm::SmallVector<llvm::CallInst*> marks;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (is_turn_mark(instruction))
      marks.push_back(llvm::cast<llvm::CallInst>(&instruction));
  return marks;
}

/// Wraps the function's body in a loop over the groups that have not finished.
class round_builder {
public:
  round_builder(llvm::Function& wide, unsigned lanes)
      : wide_(wide), lanes_(lanes), builder_(wide.getContext()) {}

  void build() {
    llvm::BasicBlock& entry = wide_.getEntryBlock();
    pick_ = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
    start_ = pick_->splitBasicBlock(pick_->begin());
    const llvm::DominatorTree dominators(wide_);
    const llvm::LoopInfo loops(dominators);
    const llvm::SmallVector<llvm::CallInst*> marks = marks_in(wide_);
    llvm::Loop* const loop = marks.empty() ? nullptr : loops.getLoopFor(marks.front()->getParent());

    done_ = new_block();
    pick_group();
    if (loop != nullptr && loop->isOutermost() && loop->isLoopSimplifyForm()) {
      llvm::Value* const is_long = marks.front()->getArgOperand(0);
      remove_turn_marks(wide_);
      add_pause(*loop, dominators, is_long);
    }
    remove_turn_marks(wide_);
    go_on_to_next_group();
  }

private:
  llvm::AllocaInst* new_variable(llvm::Type* type) {
    return llvm::IRBuilder<>(&wide_.getEntryBlock().front()).CreateAlloca(type);
  }
  llvm::AllocaInst* new_variable(llvm::Value* initial) {
    llvm::AllocaInst* const variable = new_variable(initial->getType());
    llvm::IRBuilder<>(wide_.getEntryBlock().getTerminator()).CreateStore(initial, variable);
    return variable;
  }
  llvm::Value* read(llvm::AllocaInst* variable) {
    return builder_.CreateLoad(variable->getAllocatedType(), variable);
  }
  llvm::BasicBlock* new_block() { return llvm::BasicBlock::Create(wide_.getContext(), "", &wide_); }

  void pick_group() {
    builder_.SetInsertPoint(wide_.getEntryBlock().getTerminator());
    llvm::Value* const absent =
        builder_.CreateZExt(builder_.CreateSub(builder_.getInt32(64), wide_.getArg(active_lanes)),
                            builder_.getInt64Ty());
    waiting_ = new_variable(builder_.CreateLShr(builder_.getInt64(-1), absent));
    paused_ = new_variable(builder_.getInt64(0));
    is_first_round_ = new_variable(builder_.getTrue());

    builder_.SetInsertPoint(pick_->getTerminator());
    llvm::Value* const waiting = read(waiting_);
    group_ = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, waiting, builder_.getTrue());
    builder_.CreateStore(
        builder_.CreateAnd(waiting, builder_.CreateSub(waiting, builder_.getInt64(1))), waiting_);
    llvm::Value* const offset = builder_.CreateNSWMul(
        builder_.CreateTrunc(group_, builder_.getInt32Ty()), builder_.getInt32(lanes_));
    for (const thread_parameter position : {thread_x, thread_slot}) {
      llvm::Value* const own = builder_.CreateNSWAdd(wide_.getArg(position), offset);
      wide_.getArg(position)->replaceUsesWithIf(
          own, [&](const llvm::Use& use) { return use.getUser() != own; });
    }
  }

  /// The values from before the loop that are needed in or after it.
  llvm::SmallVector<llvm::Instruction*> inputs_to(const llvm::Loop& loop,
                                                  const llvm::DominatorTree& dominators) const {
    const llvm::SmallPtrSet<llvm::BasicBlock*, 16> later(llvm::df_begin(loop.getHeader()),
                                                         llvm::df_end(loop.getHeader()));
    const auto is_later = [&](const llvm::Use& use) {
      auto* const user = llvm::cast<llvm::Instruction>(use.getUser());
      const auto* const phi = llvm::dyn_cast<llvm::PHINode>(user);
      return later.contains(phi != nullptr ? phi->getIncomingBlock(use) : user->getParent());
    };
    llvm::SmallVector<llvm::Instruction*> inputs;
    for (auto* above = dominators.getNode(loop.getLoopPreheader()); above->getBlock() != pick_;
         above = above->getIDom())
      for (llvm::Instruction& value : *above->getBlock())
        if (llvm::any_of(value.uses(), is_later))
          inputs.push_back(&value);
    return inputs;
  }

  void add_pause(llvm::Loop& loop, const llvm::DominatorTree& dominators, llvm::Value* is_long) {
    llvm::BasicBlock* const header = loop.getHeader();
    builder_.SetInsertPoint(loop.getLoopPreheader()->getTerminator());
    llvm::AllocaInst* const iterations_left = new_variable(builder_.getInt32Ty());
    builder_.CreateStore(builder_.CreateSelect(is_long, builder_.getInt32(iterations_in_first_turn),
                                               builder_.getInt32(-1)),
                         iterations_left);

    llvm::SmallVector<llvm::Instruction*> state = inputs_to(loop, dominators);
    const std::size_t input_count = state.size();
    llvm::append_range(state, llvm::make_pointer_range(header->phis()));
    llvm::StructType* const layout = llvm::StructType::get(
        wide_.getContext(), llvm::map_to_vector(state, std::mem_fn(&llvm::Value::getType)));
    llvm::Type* const frames = llvm::ArrayType::get(layout, groups_in_turns(lanes_));
    if (wide_.getDataLayout().getTypeAllocSize(frames) > most_bytes_in_frames)
      return;
    builder_.SetInsertPoint(pick_->getTerminator());
    llvm::Value* const frame = builder_.CreateInBoundsGEP(layout, new_variable(frames), group_);
    const auto place_of = [&](std::size_t field) {
      return builder_.CreateStructGEP(layout, frame, field);
    };

    llvm::BasicBlock* const latch = new_block();
    llvm::BasicBlock* const pause = new_block();
    llvm::BasicBlock* const first_pause = new_block();
    llvm::BasicBlock* const resume = new_block();
    llvm::BasicBlock* const old_latch = loop.getLoopLatch();
    old_latch->getTerminator()->replaceSuccessorWith(header, latch);
    header->replacePhiUsesWith(old_latch, latch);
    builder_.SetInsertPoint(latch);
    llvm::Value* const left = builder_.CreateSub(read(iterations_left), builder_.getInt32(1));
    builder_.CreateStore(left, iterations_left);
    builder_.CreateCondBr(builder_.CreateIsNull(left), pause, header);

    builder_.SetInsertPoint(pause);
    for (const auto& [number, phi] : llvm::enumerate(header->phis()))
      builder_.CreateStore(phi.getIncomingValueForBlock(latch), place_of(input_count + number));
    builder_.CreateStore(
        builder_.CreateOr(read(paused_), builder_.CreateShl(builder_.getInt64(1), group_)),
        paused_);
    builder_.CreateCondBr(read(is_first_round_), first_pause, done_);
    builder_.SetInsertPoint(first_pause);
    for (std::size_t field = 0; field < input_count; ++field)
      builder_.CreateStore(state[field], place_of(field));
    builder_.CreateBr(done_);

    pick_->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(pick_);
    builder_.CreateCondBr(read(is_first_round_), start_, resume);
    builder_.SetInsertPoint(resume);
    builder_.CreateStore(builder_.getInt32(1), iterations_left);
    llvm::SmallVector<llvm::Value*> restored;
    for (const auto& [field, value] : llvm::enumerate(state))
      restored.push_back(builder_.CreateLoad(value->getType(), place_of(field)));
    builder_.CreateBr(header);
    for (const auto& [number, phi] : llvm::enumerate(header->phis()))
      phi.addIncoming(restored[input_count + number], resume);
    for (std::size_t field = 0; field < input_count; ++field)
      redirect_uses(*state[field], *llvm::cast<llvm::Instruction>(restored[field]));
  }

  static void redirect_uses(llvm::Instruction& value, llvm::Instruction& restored) {
    llvm::SSAUpdater updater;
    updater.Initialize(value.getType(), value.getName());
    updater.AddAvailableValue(value.getParent(), &value);
    updater.AddAvailableValue(restored.getParent(), &restored);
    for (llvm::Use* use : llvm::to_vector(llvm::make_pointer_range(value.uses())))
      updater.RewriteUseAfterInsertions(*use);
  }

  void go_on_to_next_group() {
    for (llvm::BasicBlock& block : wide_)
      if (llvm::isa_and_nonnull<llvm::ReturnInst>(block.getTerminator()))
        llvm::ReplaceInstWithInst(block.getTerminator(), llvm::BranchInst::Create(done_));
    llvm::BasicBlock* const next_round = new_block();
    llvm::BasicBlock* const finished = new_block();
    builder_.SetInsertPoint(done_);
    builder_.CreateCondBr(builder_.CreateIsNull(read(waiting_)), next_round, pick_);
    builder_.SetInsertPoint(next_round);
    llvm::Value* const paused = read(paused_);
    builder_.CreateStore(paused, waiting_);
    builder_.CreateStore(builder_.getInt64(0), paused_);
    builder_.CreateStore(builder_.getFalse(), is_first_round_);
    builder_.CreateCondBr(builder_.CreateIsNull(paused), finished, pick_);
    builder_.SetInsertPoint(finished);
    builder_.CreateRetVoid();
  }

  llvm::Function& wide_;
  unsigned lanes_;
  llvm::IRBuilder<> builder_;
  llvm::BasicBlock* pick_ = nullptr;
  llvm::BasicBlock* start_ = nullptr;
  llvm::BasicBlock* done_ = nullptr;
  llvm::Value* group_ = nullptr;
  /// One bit for each group.
  llvm::AllocaInst* waiting_ = nullptr;
  llvm::AllocaInst* paused_ = nullptr;
  llvm::AllocaInst* is_first_round_ = nullptr;
};

} // namespace

void mark_loop_for_turns(const turn_plan& plan, region_analysis& analysis) {
  llvm::Instruction* const before = plan.loop->getLoopPreheader()->getTerminator();
  llvm::Value* const bytes = llvm::SCEVExpander(analysis.evolution(), before->getDataLayout(), "")
                                 .expandCodeFor(plan.step, nullptr, before);
  llvm::IRBuilder<> builder(before);
  llvm::Value* const is_long = builder.CreateICmpUGE(
      builder.CreateBinaryIntrinsic(llvm::Intrinsic::abs, builder.CreateFreeze(bytes),
                                    builder.getFalse()),
      builder.getInt64(plan.long_step));
  builder.SetInsertPoint(plan.loop->getHeader()->getFirstNonPHIIt());
  builder.CreateCall(
      before->getModule()->getOrInsertFunction(turn_mark, builder.getVoidTy(), is_long->getType()),
      is_long);
}

bool is_turn_mark(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == turn_mark;
}

void remove_turn_marks(llvm::Function& function) {
  for (llvm::CallInst* mark : marks_in(function))
    mark->eraseFromParent();
}

void take_turns(llvm::Function& wide, unsigned lanes) { round_builder(wide, lanes).build(); }

} // namespace hcamp::compiler::cpu
