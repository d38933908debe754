#include "ordering/resident_tiles.h"

#include <hcamp/resident_tiles.h>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::ordering {
namespace {

/// On an instruction, and on its module. There it holds the offset of the hcamp_tile_queue.
constexpr llvm::StringLiteral poll_mark = "hcamp.poll";

} // namespace

void mark_poll_across_tiles(llvm::Instruction& poll, kernel_interface& interface) {
  llvm::Module& module = *poll.getModule();
  poll.setMetadata(poll_mark, llvm::MDNode::get(poll.getContext(), {}));
  if (module.getNamedMetadata(poll_mark) != nullptr)
    return;
  const std::uint32_t offset = llvm::alignTo(interface.argument_bytes, alignof(hcamp_tile_queue));
  interface.argument_bytes = offset + sizeof(hcamp_tile_queue);
  module.getOrInsertNamedMetadata(poll_mark)->addOperand(llvm::MDNode::get(
      poll.getContext(), llvm::ConstantAsMetadata::get(llvm::IRBuilder<>(&poll).getInt32(offset))));
}

bool has_polls_across_tiles(const llvm::Module& module) {
  return module.getNamedMetadata(poll_mark) != nullptr;
}

void keep_tiles_resident(image& code, const kernel_interface& interface) {
  llvm::Module& module = *code.code;
  llvm::NamedMDNode* const mark = module.getNamedMetadata(poll_mark);
  if (mark == nullptr)
    return;
  auto* const queue_offset =
      llvm::mdconst::extract<llvm::Constant>(mark->getOperand(0)->getOperand(0));
  mark->eraseFromParent();
  if (!interface.is_tiled())
    return;

  llvm::Function& run = *module.getFunction(code.entry);
  llvm::IRBuilder<> builder(module.getContext());
  for (llvm::Instruction& instruction : llvm::instructions(run))
    if (instruction.hasMetadata(poll_mark))
      llvm::IRBuilder<>(&instruction)
          .CreateCall(module.getOrInsertFunction("hcamp_tile_polls", builder.getVoidTy()));

  auto* const entry = llvm::Function::Create(run.getFunctionType(), run.getLinkage(), "", module);
  entry->takeName(&run);
  entry->setUWTableKind(llvm::UWTableKind::Default);
  run.setName(code.entry + ".tile");
  run.setLinkage(llvm::GlobalValue::InternalLinkage);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", entry));
  llvm::Value* const block = entry->getArg(0);
  llvm::Type* const pointer = builder.getPtrTy();
  builder.CreateCall(module.getOrInsertFunction("hcamp_run_tiles_in_order", builder.getVoidTy(),
                                                pointer, pointer, pointer, builder.getInt64Ty(),
                                                builder.getInt64Ty(), pointer, pointer),
                     {&run, block, entry->getArg(2), builder.getInt64(code.scratch_bytes),
                      builder.getInt64(code.thread_scratch_bytes),
                      builder.CreatePtrAdd(block, builder.getInt32(interface.grid_offset)),
                      builder.CreatePtrAdd(block, queue_offset)});
  builder.CreateRetVoid();
}

} // namespace hcamp::compiler::ordering
