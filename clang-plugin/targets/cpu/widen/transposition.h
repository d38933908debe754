/// \file
/// Moves some neighbouring words for each lane, from or to an address of the lane's own. They move
/// in quads of 16 bytes, within which shuffles are cheapest, and are transposed in registers.
#pragma once

#include "targets/cpu/widen/wide_access.h"

namespace hcamp::compiler::cpu {

using value_list = llvm::SmallVector<llvm::Value*>;

/// Whether `count` of the access's elements are whole quads.
bool fills_quads(const wide_access& access, unsigned count);

/// Gives `count` vectors: each lane's first element, each lane's second, and so on.
value_list load_transposed(const wide_access& access, llvm::ArrayRef<llvm::Value*> addresses,
                           unsigned count);

/// The reverse.
void store_transposed(const wide_access& access, llvm::ArrayRef<llvm::Value*> addresses,
                      llvm::ArrayRef<llvm::Value*> vectors);

} // namespace hcamp::compiler::cpu
