/// \file
/// The barriers that the compiler adds to order the threads of a wavefront. They are calls of the
/// barrier primitive with a kind, so a pass that does not care takes them for barriers.
///
/// Only some threads may reach one. The lanes of a wavefront then run in step if the earliest
/// pause, in control_flow's order, at which any of them waits is always released first.
#pragma once

#include "ir/kernel.h"
#include "lowering/barriers.h"

#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler::ordering {

enum class pause : std::uint8_t {
  barrier,     ///< The program's own.
  step,        ///< Lanes meet here.
  urgent_step, ///< The same, but a lane may be waiting for what follows, and so never come.
  wait,        ///< Ends an iteration of a loop that waits for another thread.
};

llvm::CallInst* add_pause(llvm::IRBuilder<>& builder, pause kind);
llvm::CallInst* add_pause(llvm::Instruction& before, pause kind);
/// On the back edge of a loop in simplified form. The edge gets a block that `loop` does not know.
void add_wait(const llvm::Loop& loop);
void set_pause(llvm::CallInst& call, pause kind);
std::optional<pause> pause_of(const llvm::Instruction& instruction);
bool has_waits(llvm::Module& module);

/// For a normalised kernel. What is uniform here is the same for all threads of a tile.
shape_analysis analyse_threads(llvm::Function& body, const control_flow& flow);
divergence straying_at_pauses(llvm::Function& body, const control_flow& flow);

/// Ends each iteration of a loop that has steps with another. Otherwise a lane that skips a step
/// would run ahead, to an earlier one of the next iteration.
void rejoin_after_each_iteration(kernel_module& kernel);

} // namespace hcamp::compiler::ordering
