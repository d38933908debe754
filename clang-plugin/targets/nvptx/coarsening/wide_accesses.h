/// \file
/// Reads and writes the neighbouring elements of interleaved threads with one instruction.
#pragma once

#include "targets/nvptx/coarsening/interleave.h"

namespace hcamp::compiler::nvptx {

constexpr unsigned widest_access_bytes = 16;

/// The loads and stores with which the threads along x step through their views. Gives none unless
/// all can be wide, since the others would be slower if one hardware thread ran neighbours.
llvm::SmallVector<llvm::Instruction*> find_streams(const axis_analysis& threads);

unsigned bytes_of_access(llvm::Instruction& access);

/// Adds a function that takes the body's parameters. It tells whether the thread that calls it has
/// the first element of a wide access in each stream.
llvm::Function& add_alignment_test(llvm::ArrayRef<llvm::Instruction*> streams, unsigned count);

void merge_accesses(llvm::ArrayRef<llvm::Instruction*> streams, const thread_copies& copies);

} // namespace hcamp::compiler::nvptx
