#include "targets/nvptx/ordering.h"

#include "lowering/atomic_orders.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::nvptx {
namespace {

using reach = atomic_needs::reach;

constexpr llvm::StringLiteral system_scope_mark = "// hcamp: system scope";

/// Of the accesses that the host could take part in.
reach widest_reach(const llvm::Function& body) {
  reach widest = reach::tile;
  for (const llvm::Instruction& instruction : llvm::instructions(body))
    if (const std::optional<atomic_needs> needs = needs_of(instruction))
      widest = std::max(widest, needs->target);
  return widest;
}

/// For a fence, and an atomic that the lowering has added or has lost track of.
atomic_needs needs_by_order(const llvm::Instruction& atomic) {
  const llvm::AtomicOrdering order = ordering_of(atomic);
  const bool is_fence = llvm::isa<llvm::FenceInst>(atomic);
  const auto from = [](bool is_needed) {
    return is_needed ? HCAMP_EXPOSED_TO_QUEUES : HCAMP_EXPOSURES;
  };
  return {from(is_fence || llvm::isReleaseOrStronger(order)),
          from(!is_fence && llvm::isAcquireOrStronger(order))};
}

void add_memory_barrier(llvm::Instruction& next, llvm::StringRef level, hcamp_exposure from) {
  if (from == HCAMP_EXPOSURES)
    return;
  llvm::IRBuilder<> builder(&next);
  const std::string text =
      ("membar." + level + ";" HCAMP_PTX_NEEDED_FROM + llvm::Twine(from)).str();
  builder.CreateCall(llvm::InlineAsm::get(llvm::FunctionType::get(builder.getVoidTy(), false), text,
                                          "~{memory}", /*hasSideEffects=*/true));
}

} // namespace

void lower_memory_ordering(llvm::Function& body) {
  const reach widest = widest_reach(body);
  if (widest != reach::tile)
    body.getParent()->appendModuleInlineAsm(system_scope_mark);
  if (widest == reach::captured_memory)
    body.getParent()->appendModuleInlineAsm(HCAMP_PTX_ADJUSTABLE);

  for (llvm::Instruction& atomic : llvm::make_early_inc_range(llvm::instructions(body))) {
    if (!atomic.isAtomic())
      continue;
    const atomic_needs needs = needs_of(atomic).value_or(needs_by_order(atomic));
    const llvm::StringRef level = needs.target == reach::tile ? "cta"
                                  : widest == reach::tile     ? "gl"
                                                              : "sys";
    add_memory_barrier(atomic, level, needs.fence_before);
    add_memory_barrier(*atomic.getNextNode(), level, needs.fence_after);
    if (llvm::isa<llvm::FenceInst>(atomic))
      atomic.eraseFromParent();
    else
      set_ordering(atomic, llvm::AtomicOrdering::Monotonic);
  }
}

std::string with_system_scope(std::string ptx) {
  if (!llvm::StringRef(ptx).contains(system_scope_mark))
    return ptx;
  constexpr llvm::StringLiteral opcode = "\tatom.";
  for (std::size_t at = ptx.find(opcode); at != std::string::npos; at = ptx.find(opcode, at)) {
    at += opcode.size();
    if (!llvm::StringRef(ptx).substr(at).starts_with("shared."))
      ptx.insert(at, "sys.");
  }
  return ptx;
}

} // namespace hcamp::compiler::nvptx
