/// \file
/// Turns a copy or a fill of a constant length into loads and stores.
#pragma once

#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler {

/// Gives the new accesses, loads first. `piece_bytes` must divide the length.
llvm::SmallVector<llvm::Instruction*> split_into_pieces(llvm::MemIntrinsic& operation,
                                                        std::uint64_t piece_bytes);

} // namespace hcamp::compiler
