#include "host/quiet_code.h"

#include "host/library_marks.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::host {

bool quiet_code::contains(const llvm::Instruction& instruction, unsigned depth) {
  if (instruction.isVolatile())
    return false;
  if (instruction.isAtomic())
    return is_marked_load(instruction);
  const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  // To take a lock, code must both read and write. Math functions only write, to errno.
  if (call == nullptr || llvm::isa<llvm::MemIntrinsic>(call) ||
      call->hasFnAttr(llvm::Attribute::NoSync) || call->onlyReadsMemory() ||
      call->onlyWritesMemory())
    return true;
  return call->getCalledFunction() != nullptr && contains(*call->getCalledFunction(), depth + 1);
}

/// LLVM infers no attributes for inline functions and templates, so this looks into them.
bool quiet_code::contains(const llvm::Function& function, unsigned depth) {
  constexpr unsigned deepest_call = 16;
  if (function.isDeclaration() || function.isInterposable() || depth > deepest_call)
    return false;
  if (const auto [known, is_new] = functions_.try_emplace(&function, false); !is_new)
    return known->second;
  const bool is_quiet =
      llvm::all_of(llvm::instructions(function),
                   [&](const llvm::Instruction& each) { return contains(each, depth); });
  return functions_[&function] = is_quiet;
}

} // namespace hcamp::compiler::host
