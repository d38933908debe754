#include "ranges/plan.h"

#include "analysis/accesses.h"
#include "analysis/roots.h"
#include "ir/remarks.h"
#include "ir/trusted_views.h"
#include "ranges/echoes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Constants.h>

namespace hcamp::compiler::ranges {
namespace {

std::string mark_name(const access& marked) {
  return "hcamp.safety." + std::to_string(marked.operand);
}

bool is_trusted(const capture& view) { return (view.flags & trusted_view::flag) != 0; }

bool is_trusted(const access& use, const kernel_interface& interface) {
  return llvm::any_of(interface.captures, [](const capture& view) { return is_trusted(view); }) &&
         llvm::all_of(roots_of(use.address()), [&](const llvm::Value* root) {
           const capture* const view = interface.view_at(view_of(root));
           return is_tile_memory(root) || (view != nullptr && is_trusted(*view));
         });
}

} // namespace

range_proof plan_range_checks(llvm::Function& body, const kernel_interface& interface,
                              bool trusts_launch) {
  kernel_ranges ranges(body, interface);
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&body))
    for (llvm::Instruction& instruction : *block)
      for (const access& next : accesses_of(instruction)) {
        if (is_trusted(next, interface))
          continue;
        const safety found = ranges.judge(next.address(), next.bytes, block, trusts_launch);
        set_safety(next, found);
        if (found == safety::tested && trusts_launch && !is_echo(instruction))
          remark_on(instruction, verdict::missed,
                    "each thread tests this index, since a launch cannot prove it in range");
      }
  return ranges.proof();
}

safety safety_of(const access& marked) {
  const llvm::MDNode* const mark = marked.instruction->getMetadata(mark_name(marked));
  if (mark == nullptr)
    return safety::certain;
  return llvm::mdconst::extract<llvm::ConstantInt>(mark->getOperand(0))->isOne()
             ? safety::tested
             : safety::proven_at_launch;
}

void set_safety(const access& marked, safety found) {
  llvm::LLVMContext& context = marked.instruction->getContext();
  llvm::Constant* const is_tested = llvm::ConstantInt::getBool(context, found == safety::tested);
  marked.instruction->setMetadata(
      mark_name(marked),
      found == safety::certain
          ? nullptr
          : llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(is_tested)));
}

} // namespace hcamp::compiler::ranges
