#include "targets/cpu/thread/scratch_memory.h"

#include "ir/primitives.h"
#include "targets/cpu/thread/thread_function.h"

#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::cpu {

std::uint64_t place_large_locals(llvm::Function& body, const kernel_interface& interface) {
  // Smaller ones are worth laying out lane by lane.
  constexpr std::uint64_t least_bytes = 32 * 1024;
  llvm::SmallVector<std::pair<llvm::AllocaInst*, std::uint64_t>> offsets;
  std::uint64_t thread_bytes = 0;
  for (llvm::Instruction& instruction : llvm::instructions(body))
    if (auto* const local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      const std::uint64_t bytes = local->getAllocationSize(body.getDataLayout())->getFixedValue();
      if (bytes < least_bytes || local->getAlign() > HCAMP_BLOCK_ALIGNMENT)
        continue;
      offsets.emplace_back(local, thread_bytes);
      thread_bytes += llvm::alignTo(bytes, HCAMP_BLOCK_ALIGNMENT);
    }
  if (offsets.empty())
    return 0;
  // With an odd number of cache lines between them, threads do not compete for cache sets.
  thread_bytes |= HCAMP_BLOCK_ALIGNMENT;

  const std::uint64_t static_bytes = interface.has_one_tile_segment ? interface.tile_bytes : 0;
  const std::uint64_t start =
      static_bytes - static_bytes % HCAMP_BLOCK_ALIGNMENT + HCAMP_MAX_TILE_BYTES;
  for (const auto& [local, offset] : offsets) {
    llvm::IRBuilder<> builder(local);
    llvm::Value* const tile_memory = builder.CreateCall(
        body.getParent()->getOrInsertFunction(primitive::dynamic_tile_memory, builder.getPtrTy()));
    primitive::replace(
        *local,
        builder.CreateInBoundsGEP(
            llvm::ArrayType::get(builder.getInt8Ty(), thread_bytes),
            builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), tile_memory, start + offset),
            builder.CreateSExt(body.getArg(thread_slot), builder.getInt64Ty())));
  }
  return thread_bytes;
}

} // namespace hcamp::compiler::cpu
