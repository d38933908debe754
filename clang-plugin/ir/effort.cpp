#include "ir/effort.h"

#include "ir/primitives.h"
#include "ir/remarks.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler {
namespace {

thread_local effort effort_in_scope = effort::full;

struct size_measure {
  unsigned kernel_size::* count;
  llvm::StringLiteral name;
};

constexpr size_measure size_measures[] = {{&kernel_size::barriers, "barriers"},
                                          {&kernel_size::branches, "branches"},
                                          {&kernel_size::accesses, "memory accesses"},
                                          {&kernel_size::operations, "operations"}};

bool is_long_computation(const llvm::CallInst& call) {
  namespace id = llvm::Intrinsic;
  if (call.getIntrinsicID() == id::not_intrinsic)
    return call.getType()->isFloatingPointTy();
  return llvm::is_contained({id::sin, id::cos, id::tan, id::exp, id::exp2, id::exp10, id::log,
                             id::log2, id::log10, id::pow},
                            call.getIntrinsicID());
}

kernel_size size_of_code(const llvm::Function& code) {
  kernel_size size;
  for (const llvm::Instruction& instruction : llvm::instructions(code)) {
    ++size.operations;
    if (instruction.isTerminator()) {
      size.branches += std::max(instruction.getNumSuccessors(), 1U) - 1;
    } else if (llvm::isa<llvm::FenceInst>(instruction)) {
      ++size.barriers;
    } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
      ++size.branches;
    } else if (const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction)) {
      size.accesses += address->stripInBoundsConstantOffsets() != code.arg_begin();
    } else if (const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      // An exchange may take a barrier before it and one after.
      size.barriers +=
          primitive::is_exchange(*call) ? 2 : primitive::calls(*call, primitive::barrier);
      size.branches += is_long_computation(*call);
      size.accesses += llvm::isa<llvm::MemIntrinsic>(call) ? 2 : 0;
    }
  }
  return size;
}

const size_measure* first_beyond(const kernel_size& size, const kernel_size& limit) {
  const auto* const found = llvm::find_if(size_measures, [&](const size_measure& measure) {
    return size.*measure.count > limit.*measure.count;
  });
  return found != std::end(size_measures) ? found : nullptr;
}

effort effort_for(const llvm::Function& code) {
  const kernel_size size = size_of_code(code);
  return first_beyond(size, most_for_reduced_effort) != nullptr ? effort::least
         : first_beyond(size, most_for_full_effort) != nullptr  ? effort::reduced
                                                                : effort::full;
}

} // namespace

effort effort_before_simplifying(const llvm::Function& body) {
  return effort_for(body) == effort::least ? effort::least : effort::full;
}

effort choose_effort(const kernel_module& kernel, const kernel_interface& interface) {
  const effort spent = effort_for(*kernel.body);
  if (spent == effort::full)
    return spent;
  if (interface.is_fallback)
    return effort::least;
  const bool is_least = spent == effort::least;
  const kernel_size& limit = is_least ? most_for_reduced_effort : most_for_full_effort;
  const kernel_size size = size_of_code(*kernel.body);
  const size_measure& measure = *first_beyond(size, limit);
  remark_on(*kernel.body, /*follows_barrier=*/false, verdict::missed,
            "the kernel gets " + llvm::Twine(is_least ? "the plainest" : "plainer") +
                " code, since it has " + llvm::Twine(size.*measure.count) + " " + measure.name +
                " and the limit is " + llvm::Twine(limit.*measure.count) +
                "; use loops, or split it into several kernels");
  return spent;
}

effort_scope::effort_scope(effort spent) : SaveAndRestore(effort_in_scope, spent) {}

effort current_effort() { return effort_in_scope; }

effort effort_on(const llvm::Function& part) {
  return effort_in_scope == effort::full ? effort::full
                                         : std::min(effort_in_scope, effort_for(part));
}

bool affords(effort spent, llvm::StringRef llvm_pass) {
  constexpr llvm::StringLiteral beyond_reduced[] = {"ConstraintEliminationPass",
                                                    "CorrelatedValuePropagationPass",
                                                    "DSEPass",
                                                    "GVNPass",
                                                    "IndVarSimplifyPass",
                                                    "JumpThreadingPass",
                                                    "LICMPass",
                                                    "LoopDeletionPass",
                                                    "LoopFullUnrollPass",
                                                    "LoopIdiomRecognizePass",
                                                    "LoopLoadEliminationPass",
                                                    "LoopRotatePass",
                                                    "LoopUnrollPass",
                                                    "MemCpyOptPass",
                                                    "ReassociatePass",
                                                    "SimpleLoopUnswitchPass",
                                                    "SinkingPass"};
  constexpr llvm::StringLiteral beyond_least[] = {"EarlyCSEPass", "InstCombinePass",
                                                  "SimplifyCFGPass"};
  return spent == effort::full ||
         (!llvm::is_contained(beyond_reduced, llvm_pass) &&
          (spent == effort::reduced || !llvm::is_contained(beyond_least, llvm_pass)));
}

void hurry_code_generation(llvm::Function& code) {
  code.addFnAttr(llvm::Attribute::NoInline);
  code.addFnAttr(llvm::Attribute::OptimizeNone);
  // Selecting and scheduling instructions takes more than linear time in a block's length.
  constexpr unsigned longest_block = 256;
  for (llvm::BasicBlock& block : llvm::make_early_inc_range(code))
    for (unsigned length = 0;
         llvm::Instruction & last : llvm::make_early_inc_range(llvm::reverse(block))) {
      if (llvm::isa<llvm::PHINode, llvm::AllocaInst>(last))
        break;
      if (++length % longest_block == 0)
        block.splitBasicBlock(&last);
    }
}

} // namespace hcamp::compiler
