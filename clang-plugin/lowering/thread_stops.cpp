#include "lowering/thread_stops.h"

#include "ir/primitives.h"

#include <hcamp/kernel_log.h>

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

namespace hcamp::compiler {
namespace {

constexpr llvm::StringLiteral failed_assertion = "__assert_fail";
/// What libstdc++ calls under _GLIBCXX_ASSERTIONS, with the condition last.
constexpr llvm::StringLiteral failed_precondition = "_ZSt21__glibcxx_assert_failPKciS0_S0_";
constexpr llvm::StringLiteral library_throw = "__hcamp_throw";

/// Such as std::array::at calls.
bool throws_for_library(const llvm::Function& callee) {
  return callee.getName() == library_throw ||
         (callee.getName().starts_with("_ZSt") && callee.getName().contains("__throw_"));
}

/// Clang splits off what an absolute path shares with the working directory.
std::string file_of(const llvm::DILocation& place) {
  const llvm::StringRef folder = place.getDirectory();
  return folder.empty() || folder == place.getScope()->getSubprogram()->getUnit()->getDirectory()
             ? place.getFilename().str()
             : (folder + "/" + place.getFilename()).str();
}

std::string reason_for(const llvm::CallInst& call) {
  llvm::StringRef condition;
  const llvm::StringRef callee = call.getCalledFunction()->getName();
  if (callee == failed_assertion || callee == failed_precondition)
    llvm::getConstantStringInfo(call.getArgOperand(callee == failed_assertion ? 0 : 3), condition);
  std::string reason = condition.empty() ? "a thread aborted"
                                         : "the assertion '" + condition.str() + "' does not hold";
  if (throws_for_library(*call.getCalledFunction()))
    reason = "the standard library would have thrown an exception";
  if (callee == stop_at_foreign_pointer)
    reason = "a thread called through a pointer that no kernel code of its file had made";
  if (const llvm::DILocation* const place = call.getDebugLoc())
    reason += (" at " + file_of(*place) + ":" + llvm::Twine(place->getLine())).str();
  return reason + ".";
}

} // namespace

bool stops_thread(const llvm::Function& callee) {
  constexpr std::array<llvm::StringRef, 7> names = {
      "abort",          "__hcamp_abort",    "llvm.trap", "_ZSt9terminatev", stop_at_foreign_pointer,
      failed_assertion, failed_precondition};
  return callee.isDeclaration() &&
         (llvm::is_contained(names, callee.getName()) || throws_for_library(callee));
}

void stop_in_place_of_throws(llvm::Module& module,
                             llvm::function_ref<bool(const llvm::Function&)> is_library) {
  llvm::SetVector<llvm::Function*> throwers;
  llvm::SmallVector<llvm::WeakVH> throws;
  llvm::append_range(throws, primitive::calls_of(module, "__cxa_allocate_exception"));
  for (llvm::Value* remaining : throws) {
    auto* const start = llvm::cast_or_null<llvm::CallInst>(remaining);
    if (start == nullptr || !is_library(*start->getFunction()))
      continue;
    throwers.insert(start->getFunction());
    llvm::IRBuilder<> builder(start);
    builder.CreateCall(module.getOrInsertFunction(library_throw, builder.getVoidTy()));
    llvm::changeToUnreachable(start);
  }
  for (llvm::Function* function : throwers)
    llvm::removeUnreachableBlocks(*function);
}

void name_thread_stops(llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  llvm::SmallVector<llvm::CallInst*> calls;
  for (const llvm::Function& function : module)
    if (stops_thread(function))
      calls.append(primitive::calls_of(module, function.getName()));
  for (llvm::CallInst* call : calls) {
    llvm::IRBuilder<> builder(call);
    llvm::CallInst* const stop =
        builder.CreateCall(module.getOrInsertFunction(primitive::stop, builder.getVoidTy()));
    stop->addFnAttr(llvm::Attribute::get(context, primitive::stop, reason_for(*call)));
    stop->setDoesNotReturn();
    stop->setDoesNotThrow();
    stop->setCannotMerge();
    call->eraseFromParent();
  }
}

std::string lower_thread_stops(kernel_module& kernel) {
  std::string reasons;
  while (llvm::CallInst* const stop = primitive::first_call_of(*kernel.module, primitive::stop)) {
    const std::string reason = stop->getFnAttr(primitive::stop).getValueAsString().str() + '\0';
    if (reasons.find(reason) == std::string::npos)
      reasons += reason;
    llvm::IRBuilder<> builder(stop);
    llvm::Value* const log =
        builder.CreateCall(kernel.module->getOrInsertFunction(primitive::log, builder.getPtrTy()));
    builder.CreateStore(builder.getInt32(reasons.find(reason) + 1),
                        builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), log,
                                                           offsetof(hcamp_log, stop_reason)));
    llvm::BasicBlock* const block = stop->getParent();
    llvm::changeToUnreachable(stop);
    block->getTerminator()->eraseFromParent();
    llvm::IRBuilder<>(block).CreateRetVoid();
    // A kernel that always stops was thought never to return.
    kernel.body->removeFnAttr(llvm::Attribute::NoReturn);
  }
  return reasons;
}

} // namespace hcamp::compiler
