#include "targets/debug/lines.h"

#include "ir/primitives.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::debug {
namespace {

constexpr llvm::StringLiteral anchor_primitive = "hcamp.anchor";

bool has_kept_its_place(const llvm::Instruction& instruction) {
  return instruction.isTerminator() ||
         (instruction.mayReadOrWriteMemory() &&
          !instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load));
}

} // namespace

void anchor_calls(llvm::Module& module, const users_code& users) {
  const auto is_written = [&](const llvm::Function* function) {
    return function != nullptr && users.contains(function->getSubprogram()) &&
           !function->getSubprogram()->isArtificial();
  };
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call != nullptr ? !is_written(call->getCalledFunction())
                          : !llvm::isa<llvm::ReturnInst>(instruction) || !is_written(&function))
        continue;
      llvm::IRBuilder<> builder(&instruction);
      llvm::CallInst* const anchor =
          builder.CreateCall(module.getOrInsertFunction(anchor_primitive, builder.getVoidTy()));
      anchor->setOnlyAccessesInaccessibleMemory();
      anchor->setDoesNotThrow();
    }
}

void keep_users_lines(llvm::Function& body, const users_code& users) {
  for (llvm::Instruction& instruction : llvm::instructions(body)) {
    const llvm::DILocation* place = users.place_of(instruction.getDebugLoc());
    if (place != nullptr && !users.contains(place->getScope()))
      while (place->getInlinedAt() != nullptr)
        place = place->getInlinedAt();
    instruction.setDebugLoc(place);
  }
}

void settle_lines(llvm::Function& body) {
  for (llvm::BasicBlock& block : body) {
    llvm::DebugLoc line;
    for (llvm::Instruction& instruction : llvm::reverse(block))
      if (has_kept_its_place(instruction))
        line = instruction.getDebugLoc();
      else
        instruction.setDebugLoc(line);
  }
  for (llvm::CallInst* anchor : primitive::calls_of(*body.getParent(), anchor_primitive))
    anchor->setCalledOperand(
        llvm::InlineAsm::get(anchor->getFunctionType(), "nop", "", /*hasSideEffects=*/true));
}

} // namespace hcamp::compiler::debug
