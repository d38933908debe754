#include "targets/checked/check_builder.h"

#include "ir/primitives.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace hcamp::compiler::checker {
namespace {

/// Part of the program, so that a debugger knows it before the runtime is loaded.
llvm::Function* breakpoint_in(llvm::Module& module) {
  constexpr llvm::StringLiteral name = "hcamp_kernel_fault";
  if (llvm::Function* const known = module.getFunction(name))
    return known;
  llvm::IRBuilder<> builder(module.getContext());
  auto* const type = llvm::FunctionType::get(builder.getVoidTy(), false);
  auto* const function =
      llvm::Function::Create(type, llvm::GlobalValue::WeakAnyLinkage, name, module);
  function->setVisibility(llvm::GlobalValue::HiddenVisibility);
  function->setUWTableKind(llvm::UWTableKind::Default);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", function));
  builder.CreateRetVoid();
  return function;
}

} // namespace

check_builder::check_builder(llvm::Instruction& before, const llvm::DILocation* place,
                             const source_map& source, code_description& description)
    : IRBuilder(&before), before_(before), source_(source), description_(description),
      place_(source.users_place(place)) {
  move_to(&before);
}

llvm::Value* check_builder::tile_memory() {
  return CreateCall(before_.getModule()->getOrInsertFunction(primitive::tile_memory, getPtrTy()));
}

llvm::ConstantInt* check_builder::add_site(site details) {
  details.place = source_.line_of(place_);
  details.calls = source_.calls_to(place_);
  return getInt32(description_.add_site(std::move(details)));
}

llvm::Value* check_builder::as_word(llvm::Value* value) {
  if (value->getType()->isPointerTy())
    return CreatePtrToInt(value, getInt64Ty());
  return CreateZExt(CreateBitCast(value, getIntNTy(value->getType()->getPrimitiveSizeInBits())),
                    getInt64Ty());
}

llvm::CallInst* check_builder::call_runtime(llvm::StringRef name,
                                            llvm::ArrayRef<llvm::Value*> arguments,
                                            std::optional<std::size_t> fixed_count) {
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Value* argument : arguments.take_front(fixed_count.value_or(arguments.size())))
    types.push_back(argument->getType());
  llvm::CallInst* const call =
      CreateCall(before_.getModule()->getOrInsertFunction(
                     name, llvm::FunctionType::get(getInt32Ty(), types, fixed_count.has_value())),
                 arguments);
  call->setMemoryEffects(llvm::MemoryEffects::readOnly() |
                         llvm::MemoryEffects::inaccessibleMemOnly());
  call->setCannotMerge();
  return call;
}

void check_builder::obey(llvm::Value* verdict) {
  llvm::Instruction* const rest = &*GetInsertPoint();
  llvm::Instruction* const unusual = rarely(CreateIsNotNull(verdict));
  rarely(CreateIsNotNull(CreateAnd(verdict, HCAMP_CHECK_REPORTED)));
  CreateCall(breakpoint_in(*before_.getModule()))->setCannotMerge();
  move_to(unusual);
  llvm::Instruction* const end =
      rarely(CreateIsNotNull(CreateAnd(verdict, HCAMP_CHECK_ENDS_THREAD)));
  CreateRetVoid();
  end->eraseFromParent();
  move_to(rest);
}

void check_builder::report_if(llvm::Value* is_wrong, site details, llvm::Value* base,
                              llvm::ArrayRef<llvm::Value*> values) {
  if (const auto* const known = llvm::dyn_cast<llvm::Constant>(is_wrong);
      known != nullptr && known->isNullValue())
    return;
  const bool is_harmless = details.kind == HCAMP_CHECK_TEXEL;
  llvm::Instruction* const end = rarely(is_wrong);
  llvm::SmallVector<llvm::Value*> arguments = {thread(), add_site(std::move(details)),
                                               as_word(base)};
  const std::size_t fixed_count = arguments.size();
  arguments.append(values.begin(), values.end());
  llvm::Value* const verdict = call_runtime("hcamp_check_fault", arguments, fixed_count);
  obey(is_harmless ? CreateAnd(verdict, HCAMP_CHECK_REPORTED)
                   : CreateOr(verdict, HCAMP_CHECK_ENDS_THREAD));
  if (!is_harmless) {
    CreateRetVoid();
    end->eraseFromParent();
  }
  move_to(&before_);
}

void check_builder::move_to(llvm::Instruction* next) {
  SetInsertPoint(next);
  SetCurrentDebugLocation(place_);
}

llvm::Instruction* check_builder::rarely(llvm::Value* condition) {
  llvm::Instruction* const end =
      llvm::SplitBlockAndInsertIfThen(condition, GetInsertPoint(), /*Unreachable=*/false,
                                      llvm::MDBuilder(getContext()).createUnlikelyBranchWeights());
  end->setDebugLoc(place_);
  move_to(end);
  return end;
}

} // namespace hcamp::compiler::checker
