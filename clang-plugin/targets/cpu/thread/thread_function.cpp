#include "targets/cpu/thread/thread_function.h"

#include "ir/primitives.h"
#include "lowering/apart_views.h"
#include "lowering/block_pieces.h"
#include "lowering/launch_shape.h"
#include "targets/cpu/thread/precomputation.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::cpu {
namespace {

void change_signature(kernel_module& kernel) {
  llvm::Function& old = *kernel.body;
  llvm::IRBuilder<> types(old.getContext());
  llvm::SmallVector<llvm::Type*> parameters(thread_parameter_count, types.getInt32Ty());
  std::fill_n(parameters.begin(), thread_x, types.getPtrTy());
  llvm::Function* const function =
      llvm::Function::Create(llvm::FunctionType::get(types.getVoidTy(), parameters, false),
                             llvm::GlobalValue::ExternalLinkage, "", old.getParent());
  function->setAttributes(old.getAttributes());
  function->setSubprogram(old.getSubprogram());
  function->takeName(&old);
  function->splice(function->begin(), &old);
  old.getArg(0)->replaceAllUsesWith(function->getArg(argument_block));
  old.eraseFromParent();
  kernel.body = function;
  bind_positions(*function);
}

/// The pieces in which the copied memory is likely to be used elsewhere.
std::uint64_t natural_unit(const llvm::MemIntrinsic& operation, std::uint64_t bytes) {
  std::uint64_t unit = sizeof(float);
  for (const llvm::Value* operand : operation.args())
    if (const auto* const local =
            llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(operand))) {
      llvm::Type* element = local->getAllocatedType();
      while (element->isAggregateType() && element->getNumContainedTypes() > 0)
        element = element->getContainedType(0);
      if (element->getScalarSizeInBits() == 64)
        unit = sizeof(double);
    }
  return llvm::MinAlign(unit, bytes);
}

void expand_block_operation(llvm::MemIntrinsic& operation) {
  constexpr std::uint64_t most_pieces = 64;
  const auto* const length = llvm::dyn_cast<llvm::ConstantInt>(operation.getLength());
  if (length == nullptr || operation.isVolatile())
    return;
  const std::uint64_t bytes = length->getZExtValue();
  const std::uint64_t unit = natural_unit(operation, bytes);
  if (bytes / unit <= most_pieces)
    split_into_pieces(operation, unit);
}

} // namespace

void bind_positions(llvm::Function& function) {
  for (const auto& [name, first] :
       {std::pair(primitive::thread, thread_x), {primitive::tile, tile_x}})
    for (llvm::CallInst* call : primitive::calls_of(*function.getParent(), name))
      if (call->getFunction() == &function)
        primitive::replace(*call, function.getArg(first + primitive::axis_of(*call)));
}

void make_thread_function(kernel_module& kernel) {
  change_signature(kernel);
  // x86 has one counter, and it ticks at a constant rate.
  for (llvm::CallInst* clock : primitive::calls_of(*kernel.module, "llvm.readsteadycounter"))
    clock->setCalledFunction(
        llvm::Intrinsic::getDeclaration(kernel.module.get(), llvm::Intrinsic::readcyclecounter));
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(*kernel.body))) {
    keep_only_scopes_of_launch(instruction);
    if (llvm::isa<llvm::LifetimeIntrinsic, llvm::AssumeInst, llvm::NoAliasScopeDeclInst>(
            instruction))
      instruction.eraseFromParent();
    else if (auto* const operation = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction))
      expand_block_operation(*operation);
  }
}

void mark_tile_lengths(llvm::Function& body, const kernel_interface& interface) {
  for (llvm::Instruction& length : llvm::make_early_inc_range(llvm::instructions(body)))
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis) {
      if (!is_tile_length(length, axis, interface))
        continue;
      llvm::IRBuilder<> builder(&body.front().front());
      llvm::DenseMap<llvm::Value*, llvm::Value*> copies;
      auto* const early = llvm::cast<llvm::Instruction>(recompute(&length, builder, copies));
      early->setMetadata(tile_length_mark, llvm::MDNode::get(body.getContext(), {}));
      length.replaceAllUsesWith(early);
    }
}

} // namespace hcamp::compiler::cpu
