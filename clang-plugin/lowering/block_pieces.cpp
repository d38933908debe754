#include "lowering/block_pieces.h"

#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler {

llvm::SmallVector<llvm::Instruction*> split_into_pieces(llvm::MemIntrinsic& operation,
                                                        std::uint64_t piece_bytes) {
  const std::uint64_t bytes = llvm::cast<llvm::ConstantInt>(operation.getLength())->getZExtValue();
  llvm::IRBuilder<> builder(&operation);
  llvm::Type* const piece = builder.getIntNTy(piece_bytes * 8);
  const auto address = [&](llvm::Value* base, std::uint64_t offset) {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, offset);
  };
  llvm::SmallVector<llvm::Instruction*> accesses;
  llvm::SmallVector<llvm::Value*> values;
  for (std::uint64_t offset = 0; offset < bytes; offset += piece_bytes) {
    if (auto* const copy = llvm::dyn_cast<llvm::MemTransferInst>(&operation))
      values.push_back(accesses.emplace_back(builder.CreateAlignedLoad(
          piece, address(copy->getRawSource(), offset),
          llvm::commonAlignment(copy->getSourceAlign().valueOrOne(), offset))));
    else
      values.push_back(builder.CreateMul(
          builder.CreateZExt(llvm::cast<llvm::MemSetInst>(operation).getValue(), piece),
          builder.getInt(llvm::APInt::getSplat(piece_bytes * 8, {8, 1}))));
  }
  for (const auto& [position, value] : llvm::enumerate(values))
    accesses.push_back(builder.CreateAlignedStore(
        value, address(operation.getRawDest(), position * piece_bytes),
        llvm::commonAlignment(operation.getDestAlign().valueOrOne(), position * piece_bytes)));
  operation.eraseFromParent();
  return accesses;
}

} // namespace hcamp::compiler
