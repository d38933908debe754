/// \file
/// A flat kernel's accesses to memory that its threads share, each with its address.
#pragma once

#include <llvm/IR/Instructions.h>

#include <vector>

namespace hcamp::compiler::ordering {

struct located_access {
  /// Whether it is atomic or volatile, and so meant for other threads.
  bool is_deliberate() const { return instruction->isAtomic() || instruction->isVolatile(); }

  llvm::Instruction* instruction;
  llvm::Value* address;
  std::uint64_t bytes;
  bool writes;
  bool may_be_in_tile = false;
  /// The tile variable, the function that gives dynamic tile memory or the load of a captured
  /// pointer that the address is derived from. Null if that is unknown, or one of several.
  const llvm::Value* origin = nullptr;
};

/// A block copy is a read and a write. An atomic operation that changes nothing is a read.
std::vector<located_access> find_located_accesses(llvm::Function& body);

/// Whether the two are known to be derived from different variables or captures.
bool have_different_origins(const located_access& first, const located_access& second);

/// Makes each copy from shared memory to shared memory two, with a local between them.
void split_block_copies(llvm::Function& body);

} // namespace hcamp::compiler::ordering
