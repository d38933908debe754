#include "targets/cpu/prepare/tile_fills.h"

#include "analysis/control_flow.h"
#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "lowering/launch_shape.h"
#include "targets/cpu/prepare/tile_fill_analysis.h"

#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::cpu {
namespace {

using llvm::Instruction;
using llvm::Value;

void replace_counter(const tile_fill& fill, Value* row, Value* column) {
  llvm::IRBuilder<> builder(fill.counter);
  const auto count_of = [&](Value* rows) {
    return builder.CreateNSWAdd(builder.CreateNSWMul(rows, builder.getInt32(fill.columns)), column);
  };
  for (Instruction* division : divisions_of(*fill.counter)) {
    Value* const rows = builder.getInt32(divisor_in(division, *fill.counter) / fill.columns);
    primitive::replace(*division,
                       builder.CreateZExtOrTrunc(division->getOpcode() == Instruction::UDiv
                                                     ? builder.CreateUDiv(row, rows)
                                                     : count_of(builder.CreateURem(row, rows)),
                                                 division->getType()));
  }
  primitive::replace(*fill.counter, builder.CreateZExt(count_of(row), fill.counter->getType()));
}

void deal_by_rows(const tile_fill& fill, const kernel_interface& interface,
                  std::array<Value*, 2> start) {
  llvm::BasicBlock* const header = fill.counter->getParent();
  const auto new_block = [&] {
    return llvm::BasicBlock::Create(header->getContext(), "", header->getParent(), header);
  };
  llvm::IRBuilder<> builder(fill.after, fill.after->begin());
  primitive::add_barrier(builder);
  fill.latch->getTerminator()->eraseFromParent();
  fill.before->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(fill.before);
  primitive::add_barrier(builder);

  // Each loop is entered from where the builder is, and leaves it at its head.
  const auto open_loop = [&](Value* first) {
    llvm::BasicBlock* const from = builder.GetInsertBlock();
    llvm::BasicBlock* const head = new_block();
    builder.CreateBr(head);
    builder.SetInsertPoint(head);
    llvm::PHINode* const place = builder.CreatePHI(builder.getInt32Ty(), 2);
    place->addIncoming(first, from);
    return place;
  };
  const auto close_loop = [&](llvm::PHINode* place, unsigned step, unsigned end,
                              llvm::BasicBlock* next) {
    Value* const further = builder.CreateAdd(place, builder.getInt32(step), "", true, true);
    place->addIncoming(further, builder.GetInsertBlock());
    builder.CreateCondBr(builder.CreateICmpULT(further, builder.getInt32(end)), place->getParent(),
                         next);
    builder.SetInsertPoint(next);
  };
  const auto skip_unless_below = [&](Value* first, unsigned end) {
    llvm::BasicBlock* const inside = new_block();
    builder.CreateCondBr(builder.CreateICmpULT(first, builder.getInt32(end)), inside, fill.after);
    builder.SetInsertPoint(inside);
  };

  skip_unless_below(start[0], fill.columns);
  skip_unless_below(start[1], fill.rows);
  llvm::PHINode* const row = open_loop(start[1]);
  llvm::PHINode* const column = open_loop(start[0]);
  builder.CreateBr(header);
  builder.SetInsertPoint(fill.latch);
  close_loop(column, interface.tile[0], fill.columns, new_block());
  close_loop(row, interface.tile[1] * interface.tile[2], fill.rows, fill.after);
  replace_counter(fill, row, column);
}

} // namespace

void fill_tiles_by_rows(kernel_module& kernel, const kernel_interface& interface) {
  llvm::Function& body = *kernel.body;
  if (llvm::none_of(llvm::instructions(body), [](Instruction& instruction) {
        auto* const counter = llvm::dyn_cast<llvm::PHINode>(&instruction);
        return counter != nullptr && row_length(*counter) != 0;
      }))
    return;
  normalise_control_flow(*kernel.module);
  launch_shape shape(body, interface);
  const auto thread = [&](unsigned axis) {
    Value* const place = shape.thread(axis);
    if (auto* const call = llvm::dyn_cast<llvm::CallInst>(place))
      call->addRangeRetAttr({{32, 0}, shape.getInt32(interface.tile[axis])->getValue()});
    return place;
  };
  Value* const column = thread(0);
  Value* const rows_before = shape.CreateNSWMul(thread(2), shape.getInt32(interface.tile[1]));
  Value* const row = shape.CreateNSWAdd(rows_before, thread(1));
  for (const tile_fill& fill : find_tile_fills(body, interface))
    deal_by_rows(fill, interface, {column, row});
  run_passes(*kernel.module, "function(early-cse,instcombine,simplifycfg)");
}

} // namespace hcamp::compiler::cpu
