/// \file
/// The memory accesses of a flat kernel, as the checker classes them.
#pragma once

#include <hcamp/checked_kernel.h>

#include <llvm/IR/Instructions.h>

#include <vector>

namespace hcamp::compiler::checker {

struct memory_access {
  llvm::Instruction* instruction;
  llvm::Value* address;
  llvm::Value* bytes;
  hcamp_check_access_kind kind;
  std::uint32_t flags = 0;
  llvm::Value* value = nullptr; ///< As the flags say.
};

/// In the order of the code. A block copy is a read and then a write.
std::vector<memory_access> find_accesses(llvm::Function& body);

} // namespace hcamp::compiler::checker
