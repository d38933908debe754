/// \file
/// Gives each value that a thread keeps across barriers its place in the scratch memory. A variable
/// that a loop updates is several values, and if they share a place nothing is copied between them.
#pragma once

#include "lowering/barriers.h"
#include "targets/cpu/thread/scratch_memory.h"

namespace hcamp::compiler::cpu {

class slot_sharing {
public:
  explicit slot_sharing(scratch_layout& layout) : layout_(layout) {}

  /// The value is saved where it is computed, and read back at each of `resumptions`.
  /// Gives its offset.
  std::uint64_t place(const llvm::Instruction& value,
                      llvm::ArrayRef<llvm::BasicBlock*> resumptions);

private:
  struct slot {
    block_set written_in;
    block_set in_use_after;
  };

  scratch_layout& layout_;
  llvm::DenseMap<const llvm::Value*, std::uint64_t> offsets_;
  llvm::DenseMap<std::uint64_t, slot> slots_;
};

} // namespace hcamp::compiler::cpu
