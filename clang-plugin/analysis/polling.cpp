#include "analysis/polling.h"

#include "analysis/shared_accesses.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler {

bool may_poll_host(llvm::Function& body, const kernel_interface& interface) {
  const auto reads_raw_memory = [&](const llvm::Instruction& access) {
    return llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(access) &&
           !access.use_empty() &&
           (memory_at(access.getOperand(0), body, interface) & memory::raw) != 0;
  };
  for (auto cycle = llvm::scc_begin(&body); !cycle.isAtEnd(); ++cycle) {
    if (!cycle.hasCycle())
      continue;
    bool has_fence = false;
    bool has_plain_read = false;
    for (const llvm::BasicBlock* block : *cycle)
      for (const llvm::Instruction& instruction : *block) {
        const bool reads = reads_raw_memory(instruction);
        if (reads && (instruction.isAtomic() || instruction.isVolatile()))
          return true;
        has_fence |= llvm::isa<llvm::FenceInst>(instruction);
        has_plain_read |= reads;
      }
    if (has_fence && has_plain_read)
      return true;
  }
  return false;
}

bool may_wait(const llvm::Function& body) {
  return llvm::any_of(llvm::instructions(body), [](const llvm::Instruction& instruction) {
    return instruction.isVolatile() || (instruction.isAtomic() && !instruction.use_empty());
  });
}

} // namespace hcamp::compiler
