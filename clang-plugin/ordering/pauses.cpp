#include "ordering/pauses.h"

#include "ir/primitives.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace hcamp::compiler::ordering {
namespace {

constexpr llvm::StringLiteral pause_attribute = "hcamp.pause";

} // namespace

llvm::CallInst* add_pause(llvm::IRBuilder<>& builder, pause kind) {
  primitive::add_barrier(builder);
  auto& call = llvm::cast<llvm::CallInst>(*std::prev(builder.GetInsertPoint()));
  call.getCalledFunction()->setConvergent();
  set_pause(call, kind);
  return &call;
}

llvm::CallInst* add_pause(llvm::Instruction& before, pause kind) {
  llvm::IRBuilder<> builder(&before);
  return add_pause(builder, kind);
}

void add_wait(const llvm::Loop& loop) {
  const llvm::DebugLoc place = loop.getStartLoc();
  llvm::BasicBlock* const edge =
      llvm::SplitBlockPredecessors(loop.getHeader(), loop.getLoopLatch(), "");
  add_pause(*edge->getTerminator(), pause::wait)->setDebugLoc(place);
}

void set_pause(llvm::CallInst& call, pause kind) {
  call.addFnAttr(llvm::Attribute::get(call.getContext(), pause_attribute,
                                      std::to_string(static_cast<int>(kind))));
}

std::optional<pause> pause_of(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr || call->getCalledOperand()->getName() != primitive::barrier)
    return std::nullopt;
  int kind = 0;
  call->getFnAttr(pause_attribute).getValueAsString().getAsInteger(10, kind);
  return static_cast<pause>(kind);
}

bool has_waits(llvm::Module& module) {
  return llvm::any_of(primitive::calls_of(module, primitive::barrier),
                      [](const llvm::CallInst* call) { return pause_of(*call) == pause::wait; });
}

shape_analysis analyse_threads(llvm::Function& body, const control_flow& flow) {
  shape_map inputs;
  for (const llvm::CallInst* position : primitive::calls_of(*body.getParent(), primitive::thread))
    inputs[position] = shape::varying();
  return {flow, std::move(inputs)};
}

divergence straying_at_pauses(llvm::Function& body, const control_flow& flow) {
  block_set pausing;
  for (const llvm::CallInst* call : primitive::calls_of(*body.getParent(), primitive::barrier))
    pausing.insert(call->getParent());
  return find_divergence(body, analyse_threads(body, flow), pausing);
}

void rejoin_after_each_iteration(kernel_module& kernel) {
  normalise_control_flow(*kernel.module);
  const control_flow flow(*kernel.body);
  if (straying_at_pauses(*kernel.body, flow) != divergence::any)
    return;
  const auto calls = primitive::calls_of(*kernel.module, primitive::barrier);
  for (const llvm::Loop* loop : flow.loops().getLoopsInPreorder()) {
    const auto has = [&](pause kind) {
      return llvm::any_of(calls, [&](const llvm::CallInst* call) {
        return loop->contains(call) && pause_of(*call) == kind;
      });
    };
    llvm::Instruction& end = *loop->getLoopLatch()->getTerminator();
    if (end.getPrevNode() != nullptr && pause_of(*end.getPrevNode()))
      continue;
    if (has(pause::step))
      add_pause(end, pause::step);
    else if (has(pause::urgent_step))
      add_pause(end, pause::urgent_step);
  }
}

} // namespace hcamp::compiler::ordering
