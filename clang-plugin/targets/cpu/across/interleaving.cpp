#include "targets/cpu/across/interleaving.h"

#include "analysis/accesses.h"
#include "analysis/roots.h"
#include "targets/cpu/emit/counted_loop.h"
#include "targets/cpu/thread/scratch_memory.h"
#include "targets/cpu/thread/thread_function.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::cpu {
namespace {

constexpr unsigned word_bytes = 4;

/// Whole quads change places first, and the rest stays within quads: those shuffles are cheapest.
llvm::Value* row_after_round(llvm::IRBuilder<>& builder, llvm::ArrayRef<llvm::Value*> rows,
                             unsigned row, unsigned distance) {
  const unsigned lanes = rows.size();
  llvm::SmallVector<int> picks;
  for (unsigned place = 0; place < lanes; ++place)
    picks.push_back(distance >= 4
                        ? ((place & distance) != 0 ? lanes : 0) + (place & ~distance) +
                              (row & distance)
                        : place % 2 * lanes + place / 4 * 4 + row % 2 * 2 + place % 4 / 2);
  const unsigned first = distance >= 4 ? row & ~distance : row / 4 * 4 + row % 4 / 2;
  return builder.CreateShuffleVector(rows[first], rows[first + std::max(distance, 2U)], picks);
}

void split_into_words(llvm::Instruction& access) {
  llvm::IRBuilder<> builder(&access);
  llvm::Value* const low = llvm::getLoadStorePointerOperand(&access);
  llvm::Value* const high = builder.CreatePtrAdd(low, builder.getInt64(word_bytes));
  if (llvm::isa<llvm::LoadInst>(access)) {
    const auto half = [&](llvm::Value* from) {
      return builder.CreateZExt(builder.CreateLoad(builder.getInt32Ty(), from),
                                builder.getInt64Ty());
    };
    llvm::Value* const upper = builder.CreateShl(half(high), 32);
    access.replaceAllUsesWith(
        builder.CreateBitOrPointerCast(builder.CreateOr(upper, half(low)), access.getType()));
  } else {
    llvm::Value* const bits =
        builder.CreateBitOrPointerCast(access.getOperand(0), builder.getInt64Ty());
    builder.CreateStore(builder.CreateTrunc(bits, builder.getInt32Ty()), low);
    builder.CreateStore(builder.CreateTrunc(builder.CreateLShr(bits, 32), builder.getInt32Ty()),
                        high);
  }
  access.eraseFromParent();
}

} // namespace

void interleaving::transpose(wide_builder& builder, llvm::Value* start, llvm::Value* bytes,
                             llvm::Value* tiles) const {
  llvm::Type* const words = llvm::FixedVectorType::get(builder.getInt32Ty(), lanes);
  emit_loop(builder, builder.getInt32(0), bytes, lanes * word_bytes, [&](llvm::Value* offset) {
    llvm::Value* const square = builder.CreatePtrAdd(start, offset);
    llvm::SmallVector<llvm::Value*> rows;
    for (unsigned tile = 0; tile < lanes; ++tile)
      rows.push_back(builder.CreateLoad(
          words,
          builder.CreatePtrAdd(
              square, builder.CreateSelect(builder.CreateICmpUGT(tiles, builder.getInt32(tile)),
                                           builder.getInt64(tile * pitch), builder.getInt64(0)))));
    for (unsigned distance = lanes / 2; distance > 0; distance /= 2)
      rows = llvm::map_to_vector(llvm::seq(lanes), [&](unsigned row) {
        return row_after_round(builder, rows, row, distance);
      });
    for (const auto& [word, row] : llvm::enumerate(rows))
      builder.CreateStore(row, builder.CreatePtrAdd(square, builder.getInt64(word * pitch)));
  });
}

std::vector<llvm::Value*> interleaving::redirect(llvm::Function& function,
                                                 llvm::Value* lane) const {
  llvm::Value* const scratch = function.getArg(scratch_memory);
  const auto is_own = [&](const llvm::Instruction& step) {
    return is_plain_access(step) && roots_of(accessed_address(step)).front() == scratch;
  };
  for (llvm::Instruction& step : llvm::make_early_inc_range(llvm::instructions(function)))
    if (is_own(step) && access_bytes(step) > word_bytes)
      split_into_words(step);
  llvm::MapVector<llvm::Value*, llvm::SmallVector<llvm::Instruction*, 2>> accesses;
  for (llvm::Instruction& step : llvm::make_filter_range(llvm::instructions(function), is_own))
    accesses[llvm::getLoadStorePointerOperand(&step)].push_back(&step);

  std::vector<llvm::Value*> offsets;
  for (const auto& [address, users] : accesses) {
    llvm::IRBuilder<> builder(
        &**llvm::cast<llvm::Instruction>(address)->getInsertionPointAfterDef());
    llvm::Value* const plain =
        builder.CreateTrunc(offset_from(builder, scratch, address), builder.getInt32Ty());
    offsets.push_back(builder.CreateAdd(
        plain, builder.CreateMul(builder.CreateAnd(plain, (lanes - 1) * word_bytes),
                                 builder.getInt32(pitch / word_bytes - 1))));
    llvm::Value* const first =
        builder.CreatePtrAdd(scratch, builder.CreateSExt(offsets.back(), builder.getInt64Ty()));
    llvm::Value* const own = builder.CreateGEP(builder.getInt32Ty(), first,
                                               builder.CreateSExt(lane, builder.getInt64Ty()));
    for (llvm::Instruction* access : users)
      move_access(*access, own);
  }
  return offsets;
}

bool can_interleave(llvm::Type* type, llvm::Align alignment, const llvm::DataLayout& layout) {
  const std::uint64_t bytes = layout.getTypeStoreSize(type);
  return (type->isIntOrPtrTy() || type->isFloatingPointTy()) &&
         (bytes <= word_bytes ? llvm::isPowerOf2_64(bytes) && alignment >= bytes
                              : layout.getTypeSizeInBits(type) == 64 && alignment >= word_bytes);
}

} // namespace hcamp::compiler::cpu
