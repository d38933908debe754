#include "targets/debug/sanitizing.h"

#include "instrumentation/sanitizers.h"
#include "ordering/waits.h"
#include "ranges/marks.h"
#include "targets/checked/accesses.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

namespace hcamp::compiler::debug {

void choose_sanitized_code(llvm::Module& module, const users_code& users, sanitizer_set wanted) {
  for (llvm::Function& function : module) {
    if (!users.contains(function.getSubprogram()))
      remove_all_but_overflow_tests(function);
    if ((wanted.address || wanted.thread) && sanitizer_set(function) != wanted)
      llvm::for_each(llvm::instructions(function), hide_from_sanitizers);
  }
}

void hide_accesses_through(llvm::Value& address) {
  for (llvm::User* user : address.users())
    if (llvm::isa<llvm::GEPOperator>(user))
      hide_accesses_through(*user);
    else if (auto* const access = llvm::dyn_cast<llvm::Instruction>(user))
      hide_from_sanitizers(*access);
}

void hide_range_flag(llvm::Function& body) {
  for (llvm::Instruction& instruction : llvm::instructions(body))
    if (ranges::is_range_test(instruction))
      hide_from_sanitizers(instruction);
}

void explain_synchronisation(llvm::Function& body) {
  const bool has_fence = llvm::any_of(llvm::instructions(body), llvm::IsaPred<llvm::FenceInst>);
  for (const checker::memory_access& access : checker::find_accesses(body))
    if (access.instruction->isAtomic() ? has_fence : access.kind == HCAMP_CHECK_ATOMIC_READ)
      ordering::strengthen(*access.instruction);
}

} // namespace hcamp::compiler::debug
