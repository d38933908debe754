/// \file
/// Turns each `tile_static` local into a global that stands for the tile's copy.
///
/// Expects: unoptimised IR, since an optimiser would take the local for one thread's own.
/// Ensures: the globals are external, so that a barrier is seen to read and write them.
#pragma once

#include <llvm/IR/Instructions.h>

namespace hcamp::compiler {

void lower_tile_memory(llvm::Module& module);

/// The variable that the instruction marks as `tile_static`, if it does. For unlowered IR.
const llvm::AllocaInst* annotated_tile_variable(const llvm::Instruction& instruction);

llvm::GlobalVariable* add_tile_variable(llvm::Module& module, llvm::Type* type,
                                        llvm::Align alignment);

/// The tile variables that a lowered module uses.
llvm::SmallVector<llvm::GlobalVariable*> tile_variables(llvm::Module& module);
std::uint32_t tile_bytes_of(llvm::Module& module);

} // namespace hcamp::compiler
