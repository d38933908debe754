/// \file
/// Emits loops that stay rolled. Each gives its counter's final value.
#pragma once

#include "targets/cpu/widen/wide_builder.h"

namespace hcamp::compiler::cpu {

/// `for (i = begin; test(i, end); i = body(i))`
inline llvm::Value* emit_loop_while(wide_builder& builder, llvm::Value* begin,
                                    llvm::CmpInst::Predicate test, llvm::Value* end,
                                    llvm::function_ref<llvm::Value*(llvm::Value*)> body) {
  llvm::BasicBlock* const before = builder.GetInsertBlock();
  llvm::BasicBlock* const head = builder.new_block();
  llvm::BasicBlock* const inside = builder.new_block();
  llvm::BasicBlock* const after = builder.new_block();
  builder.CreateBr(head);
  builder.SetInsertPoint(head);
  llvm::PHINode* const counter = builder.CreatePHI(begin->getType(), 2);
  builder.CreateCondBr(builder.CreateICmp(test, counter, end), inside, after);
  builder.SetInsertPoint(inside);
  llvm::Value* const next = body(counter);
  counter->addIncoming(begin, before);
  counter->addIncoming(next, builder.GetInsertBlock());
  builder.CreateBr(head)->setMetadata(llvm::LLVMContext::MD_loop, builder.unrolling_by(1));
  builder.SetInsertPoint(after);
  return counter;
}

/// `for (i = begin; i < end; i += step)`, where `end + step` may overflow.
inline llvm::Value* emit_loop(wide_builder& builder, llvm::Value* begin, llvm::Value* end,
                              unsigned step, llvm::function_ref<void(llvm::Value*)> body) {
  return emit_loop_while(builder, begin, llvm::CmpInst::ICMP_SLT, end, [&](llvm::Value* counter) {
    body(counter);
    return builder.CreateNSWAdd(counter, llvm::ConstantInt::get(counter->getType(), step));
  });
}

} // namespace hcamp::compiler::cpu
