/// \file
/// An access such as `a(x, y)` is scattered along a row of threads, but adjacent down a column.
/// A group of several rows moves a piece of memory for each of its columns, and transposes those.
#pragma once

#include "analysis/shape_analysis.h"
#include "targets/cpu/widen/wide_access.h"

namespace hcamp::compiler::cpu {

bool is_column_access(llvm::Instruction& access, const shape_analysis& in_row,
                      const shape_analysis& in_column);

/// For a region that is going to be widened over rows.
void mark_column_accesses(const region_analysis& analysis);

/// Whether the access is marked, every lane is active, and the group has a suitable form.
bool can_move_by_columns(const wide_access& access);

/// Gives the loaded value.
llvm::Value* widen_by_columns(const wide_access& access, shape address);

} // namespace hcamp::compiler::cpu
