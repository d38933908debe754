/// \file
/// Places tile memory and the threads' local arrays in the worker's scratch memory.
///
/// Expects: a thread function.
/// Ensures: no alloca and no tile variable remains. Where it can be, a local array is laid out
/// lane by lane, so that the same element of neighbouring threads is one vector. Atomics on tile
/// memory have single-thread scope, since one worker runs the whole tile.
#pragma once

#include "ir/kernel.h"

#include <llvm/IR/IRBuilder.h>

#include <map>

namespace hcamp::compiler::cpu {

class scratch_layout {
public:
  explicit scratch_layout(unsigned slots) : slots_(slots) {}

  unsigned slots() const { return slots_; }
  std::uint64_t bytes() const { return bytes_; }
  /// The size of each reservation, by its offset.
  const std::map<std::uint64_t, std::uint64_t>& objects() const { return objects_; }

  /// Gives the offset of new space.
  std::uint64_t reserve(std::uint64_t bytes);
  /// The running thread's element of an array that starts at `offset`.
  static llvm::Value* own_element(llvm::IRBuilder<>& builder, std::uint64_t offset,
                                  std::uint64_t element_bytes);

private:
  unsigned slots_;
  /// Nothing lies at offset 0, so that every object's address is an instruction of its own.
  std::uint64_t bytes_ = HCAMP_BLOCK_ALIGNMENT;
  std::map<std::uint64_t, std::uint64_t> objects_;
};

void place_in_scratch(kernel_module& kernel, scratch_layout& layout);

/// Dynamic tile memory follows all else, so this comes once the layout is complete.
void place_dynamic_tile_memory(llvm::Module& module, const scratch_layout& layout);

} // namespace hcamp::compiler::cpu
