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

struct scratch_object {
  std::uint64_t bytes = 0;
  std::uint64_t thread_bytes = 0; ///< If not 0, it is an array with so many for each thread.
};

class scratch_layout {
public:
  explicit scratch_layout(unsigned slots) : slots_(slots) {}

  unsigned slots() const { return slots_; }
  std::uint64_t bytes() const { return bytes_; }
  /// By their offsets.
  const std::map<std::uint64_t, scratch_object>& objects() const { return objects_; }

  /// Gives the offset of new space.
  std::uint64_t reserve(std::uint64_t bytes, std::uint64_t thread_bytes = 0);
  std::uint64_t reserve_slots(std::uint64_t bytes) { return reserve(bytes * slots_, bytes); }
  /// The running thread's element of an array that starts at `offset`.
  static llvm::Value* own_element(llvm::IRBuilder<>& builder, std::uint64_t offset,
                                  std::uint64_t element_bytes);

  bool has_dynamic_memory = false;
  std::uint64_t large_local_bytes = 0; ///< For each thread, behind that.

private:
  unsigned slots_;
  /// Nothing lies at offset 0, so that every object's address is an instruction of its own.
  std::uint64_t bytes_ = HCAMP_BLOCK_ALIGNMENT;
  std::map<std::uint64_t, scratch_object> objects_;
};

/// How many bytes the address lies above `base`, from which it is derived.
llvm::Value* offset_from(llvm::IRBuilder<>& builder, llvm::Value* base, llvm::Value* address);

/// Gives a load or store a new address, which is aligned to its size only.
void move_access(llvm::Instruction& access, llvm::Value* address);

void place_in_scratch(kernel_module& kernel, scratch_layout& layout);

/// Dynamic tile memory follows all else, so this comes once the layout is complete.
void place_dynamic_tile_memory(llvm::Module& module, scratch_layout& layout);

/// All other locals get a place for each thread that a tile may have, which is 1,024 if its size is
/// given at run time. Large ones instead lie behind the dynamic tile memory, one thread's after
/// another's. Gives the bytes that each thread of a tile needs there.
std::uint64_t place_large_locals(llvm::Function& body, const kernel_interface& interface);

} // namespace hcamp::compiler::cpu
