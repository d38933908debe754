#include "targets/nvptx/divergent_barriers.h"

#include "lowering/barriers.h"
#include "lowering/llvm_passes.h"
#include "lowering/primitives.h"
#include "lowering/tile_memory.h"

namespace hcamp::compiler::nvptx {
namespace {

/// `resumptions` are in order. A thread that has finished awaits the number after the last.
void route_through_scheduler(llvm::Function& body, llvm::ArrayRef<llvm::BasicBlock*> resumptions) {
  llvm::IRBuilder<> builder(body.getContext());
  const auto new_block = [&] { return llvm::BasicBlock::Create(body.getContext(), "", &body); };
  llvm::BasicBlock* const meeting = new_block();
  builder.SetInsertPoint(meeting);
  llvm::PHINode* const awaited = builder.CreatePHI(builder.getInt32Ty(), resumptions.size() + 2);
  llvm::ConstantInt* const finished = builder.getInt32(resumptions.size());
  const auto leave = [&](llvm::BasicBlock& block, llvm::Value* number) {
    block.getTerminator()->eraseFromParent();
    llvm::IRBuilder<>(&block).CreateBr(meeting);
    awaited->addIncoming(number, &block);
  };
  for (llvm::BasicBlock& block : body)
    if (llvm::isa_and_nonnull<llvm::ReturnInst>(block.getTerminator()))
      leave(block, finished);
  for (const auto& [number, block] : llvm::enumerate(resumptions))
    leave(*block->getSinglePredecessor(), builder.getInt32(number));

  llvm::Value* const shared =
      add_tile_variable(*body.getParent(), builder.getInt32Ty(), llvm::Align(sizeof(int)));
  primitive::add_barrier(builder);
  builder.CreateStore(finished, shared);
  primitive::add_barrier(builder);
  builder.CreateAtomicRMW(llvm::AtomicRMWInst::UMin, shared, awaited, {},
                          llvm::AtomicOrdering::Monotonic);
  primitive::add_barrier(builder);
  llvm::Value* const earliest = builder.CreateLoad(builder.getInt32Ty(), shared);

  // The loop has one exit, which all take together, and one latch, at which a warp reconverges.
  llvm::BasicBlock* const done = new_block();
  llvm::BasicBlock* const choice = new_block();
  llvm::BasicBlock* const idle = new_block();
  builder.CreateCondBr(builder.CreateICmpEQ(earliest, finished), done, choice);
  llvm::IRBuilder<>(done).CreateRetVoid();
  llvm::IRBuilder<>(idle).CreateBr(meeting);
  awaited->addIncoming(awaited, idle);
  builder.SetInsertPoint(choice);
  llvm::SwitchInst* const dispatch = builder.CreateSwitch(
      builder.CreateSelect(builder.CreateICmpEQ(awaited, earliest), awaited, finished), idle);
  for (const auto& [number, block] : llvm::enumerate(resumptions))
    dispatch->addCase(builder.getInt32(number), block);
}

} // namespace

void schedule_divergent_barriers(kernel_module& kernel) {
  llvm::Function& body = *kernel.body;
  normalise_control_flow(*kernel.module);
  const block_set resumptions = cut_barriers(*kernel.module);
  const control_flow flow(body);
  shape_map inputs;
  for (const llvm::CallInst* position : primitive::calls_of(*kernel.module, primitive::thread))
    inputs[position] = shape::varying();
  const shape_analysis shapes(flow, std::move(inputs));

  llvm::SmallVector<llvm::BasicBlock*> ordered;
  llvm::copy_if(flow.order(), std::back_inserter(ordered),
                [&](const llvm::BasicBlock* block) { return resumptions.contains(block); });
  if (find_divergence(body, shapes, resumptions) == divergence::none) {
    for (llvm::BasicBlock* block : ordered) {
      llvm::IRBuilder<> builder(&block->front());
      primitive::add_barrier(builder);
    }
    return;
  }
  // The new edges would part values from their uses.
  run_passes(*kernel.module, "function(reg2mem)");
  route_through_scheduler(body, ordered);
}

} // namespace hcamp::compiler::nvptx
