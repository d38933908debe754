/// \file
/// Fits a region that sweeps through memory to the cache lines. A row's first threads run apart,
/// so that the other groups' vectors are aligned. In a large launch, whole lines of a view that is
/// only written then go straight to memory, which saves reading them first.
///
/// Expects: a normalised region of an untiled kernel.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler::cpu {

struct stream_plan {
  llvm::Instruction* aligned = nullptr;         ///< The access that groups are aligned for, if any.
  llvm::SmallVector<llvm::Instruction*> stores; ///< Those that may bypass the caches.
  unsigned streamed_bytes = 0;                  ///< By those, for each thread.
  unsigned swept_bytes = 0; ///< By all accesses that go on along a row, for each thread.
};

void mark_streamed_stores(const stream_plan& plan);

/// The result takes the region's parameters, and gives the number of threads from there to where
/// the access starts a cache line.
llvm::Function* make_lead(llvm::Instruction& access);

/// How a launch runs the stores that may_stream. A plain one does not prefetch rows either.
enum class store_path : std::uint8_t { plain, prefetched, past_caches };

/// Emits the choice of a store_path for a launch whose extent has these lengths, from x on.
llvm::Value* choose_store_path(llvm::IRBuilder<>& builder, const stream_plan& plan,
                               llvm::ArrayRef<llvm::Value*> extent);

/// Emits, in a region, the test whether the launch has chosen this path.
llvm::Value* takes_store_path(llvm::IRBuilder<>& builder, store_path path);

/// Whether the plan lets the store bypass the caches.
bool may_stream(const llvm::Instruction& store);

} // namespace hcamp::compiler::cpu
