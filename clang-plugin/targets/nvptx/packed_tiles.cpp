#include "targets/nvptx/packed_tiles.h"

#include "ir/primitives.h"
#include "lowering/tile_memory.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/ReplaceConstant.h>

namespace hcamp::compiler::nvptx {

void separate_tiles(llvm::Function& entry, const mapping& plan) {
  llvm::Module& module = *entry.getParent();
  const unsigned lanes = plan.lanes_of_tile;
  const auto variables = tile_variables(module);
  llvm::convertUsersOfConstantsToInstructions(llvm::to_vector_of<llvm::Constant*>(variables));
  llvm::IRBuilder<> builder(&*entry.getEntryBlock().getFirstInsertionPt());
  llvm::CallInst* const layer =
      builder.CreateIntrinsic(llvm::Intrinsic::nvvm_read_ptx_sreg_tid_z, {}, {});
  layer->addRangeRetAttr(llvm::ConstantRange({32, 0}, {32, plan.tiles}));

  for (llvm::GlobalVariable* variable : variables) {
    const llvm::Align alignment = variable->getAlign().valueOrOne();
    // The tiles of one warp then start in different banks.
    const std::uint64_t bytes =
        llvm::alignTo(module.getDataLayout().getTypeAllocSize(variable->getValueType()) +
                          4 * (lanes % warp_threads),
                      alignment);
    llvm::Type* const own = llvm::ArrayType::get(builder.getInt8Ty(), bytes);
    variable->replaceUsesWithIf(
        builder.CreateInBoundsGEP(
            own, add_tile_variable(module, llvm::ArrayType::get(own, plan.tiles), alignment),
            layer),
        [](const llvm::Use& use) { return llvm::isa<llvm::Instruction>(use.getUser()); });
  }

  if (lanes > warp_threads)
    return;
  llvm::Value* const own_lanes = builder.CreateShl(
      builder.getInt32(llvm::maskTrailingOnes<std::uint32_t>(lanes)),
      builder.CreateAnd(builder.CreateMul(layer, builder.getInt32(lanes)), warp_threads - 1));
  for (llvm::CallInst* barrier : primitive::calls_of(module, primitive::barrier))
    primitive::replace(*barrier, llvm::IRBuilder<>(barrier).CreateIntrinsic(
                                     llvm::Intrinsic::nvvm_bar_warp_sync, {}, {own_lanes}));
}

} // namespace hcamp::compiler::nvptx
