#include "ir/remarks.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler {
namespace {

using places = llvm::SmallVector<llvm::DiagnosticLocation>;

template <typename Remark>
void give_remark(const llvm::Instruction& subject, const llvm::Twine& text, const places& where) {
  Remark remark(remark_source, "kernel", &subject);
  if (!remark.isEnabled())
    return;
  remark << text.str() << llvm::DiagnosticInfoOptimizationBase::setExtraArgs();
  for (const llvm::DiagnosticLocation& place : where) {
    llvm::DiagnosticInfoOptimizationBase::Argument candidate;
    candidate.Loc = place;
    remark << candidate;
  }
  subject.getContext().diagnose(remark);
}

void give_remark(const llvm::Instruction& subject, verdict kind, const llvm::Twine& text,
                 const places& where) {
  if (kind == verdict::passed)
    give_remark<llvm::OptimizationRemark>(subject, text, where);
  else
    give_remark<llvm::OptimizationRemarkMissed>(subject, text, where);
}

} // namespace

void remark_on(const llvm::Instruction& instruction, verdict kind, const llvm::Twine& text) {
  places innermost_first;
  for (const llvm::DILocation* call = instruction.getDebugLoc(); call; call = call->getInlinedAt())
    if (call->getLine() != 0)
      innermost_first.emplace_back(llvm::DebugLoc(call));
    else
      innermost_first.emplace_back(call->getScope()->getSubprogram());
  give_remark(instruction, kind, text, innermost_first);
}

void remark_on(const llvm::Function& region, bool follows_barrier, verdict kind,
               const llvm::Twine& text) {
  places where;
  for (const bool needs_effect : {true, false})
    for (const llvm::Instruction& instruction : llvm::instructions(region)) {
      const bool is_effect =
          instruction.mayHaveSideEffects() || instruction.getType()->isFloatingPointTy();
      if (is_effect != needs_effect || where.size() > 256)
        continue;
      const std::size_t first = where.size();
      for (const llvm::DILocation* call = instruction.getDebugLoc(); call;
           call = call->getInlinedAt())
        where.insert(where.begin() + first, follows_barrier
                                                ? llvm::DiagnosticLocation(llvm::DebugLoc(call))
                                                : call->getScope()->getSubprogram());
    }
  give_remark(region.front().front(), kind, text, where);
}

} // namespace hcamp::compiler
