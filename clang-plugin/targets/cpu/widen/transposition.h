/// \file
/// Moves some neighbouring words for each lane, from or to an address of the lane's own. They move
/// in quads of 16 bytes, within which shuffles are cheapest, and are transposed in registers.
#pragma once

#include "targets/cpu/thread/region_analysis.h"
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

/// A group of several rows moves a piece of memory for each of its columns, and transposes those.
/// This marks the accesses for that, in a region that is going to be widened over rows.
void mark_column_accesses(const region_analysis& analysis);
/// Whether the access is marked, every lane is active, and the group has a suitable form.
bool can_move_by_columns(const wide_access& access);
llvm::Value* widen_by_columns(const wide_access& access, shape address);

} // namespace hcamp::compiler::cpu
