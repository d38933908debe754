#include "targets/nvptx/coarsening/cost_model.h"

#include "ir/primitives.h"
#include "lowering/math_functions.h"

#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::nvptx {
namespace {

/// Beyond these, the instruction cache or the registers cost more than sharing saves.
constexpr unsigned most_instructions = 2400;
constexpr unsigned most_carried_values = 48;
/// Enough to keep memory busy. More threads pay only where a loop shares its loads among them.
constexpr unsigned threads_without_sharing = 4;

unsigned size_of(const llvm::Instruction& instruction) {
  constexpr unsigned library_function = 40;
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && find_math_function(*call->getCalledFunction()) &&
                 !(llvm::isa<llvm::FPMathOperator>(call) && call->hasApproxFunc())
             ? library_function
             : 1;
}

bool loads_data(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::LoadInst>(instruction) &&
         !instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load);
}

/// What each further thread adds, and what it can share.
struct workload {
  explicit workload(const axis_analysis& threads) {
    for (const llvm::Instruction& instruction : llvm::instructions(threads.body)) {
      const llvm::BasicBlock* const block = instruction.getParent();
      has_barrier |= is_call_of(instruction, primitive::barrier);
      if (threads.is_shared(instruction)) {
        shares_loads_in_loop |= loads_data(instruction) && threads.flow.loop_of(block) != nullptr;
      } else {
        instructions += size_of(instruction);
        carried_values +=
            int{llvm::isa<llvm::PHINode>(instruction) && threads.flow.loops().isLoopHeader(block)};
      }
    }
    for (const detour& way : threads.detours())
      for (const llvm::BasicBlock* block : way.blocks) {
        for (const llvm::Instruction& instruction : *block)
          instructions += size_of(instruction);
        loops_alone |= !way.is_mostly_uniform && threads.flow.loops().isLoopHeader(block);
      }
  }

  unsigned instructions = 0;
  unsigned carried_values = 0;
  bool has_barrier = false;
  bool shares_loads_in_loop = false;
  bool loops_alone = false;
};

} // namespace

unsigned threads_to_interleave(const axis_analysis& threads, unsigned most) {
  if (!threads.can_interleave())
    return 1;
  const workload work(threads);
  const bool waits_for_memory = threads.flow.loops().empty();
  if (work.loops_alone || !(waits_for_memory || work.has_barrier || work.shares_loads_in_loop))
    return 1;
  unsigned count = work.shares_loads_in_loop ? most : std::min(most, threads_without_sharing);
  while (count > 1 && (count * work.instructions > most_instructions ||
                       count * work.carried_values > most_carried_values))
    count /= 2;
  return count;
}

bool has_uneven_work(const axis_analysis& threads) {
  return llvm::any_of(threads.flow.loops().getLoopsInPreorder(), [&](const llvm::Loop* loop) {
    return threads.shapes.diverges(loop) &&
           llvm::all_of(loop->blocks(), [&](const llvm::BasicBlock* block) {
             return llvm::none_of(*block, [&](const llvm::Instruction& instruction) {
               const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction);
               return address != nullptr && threads.shapes.of(address).is_linear();
             });
           });
  });
}

} // namespace hcamp::compiler::nvptx
