/// \file
/// Tells in scalar code whether a group's lanes pass a test such as `i < n` or `(i ^ d) > i`. A
/// branch on that resolves much sooner than one on the lanes' mask.
#pragma once

#include "analysis/shape_analysis.h"
#include "targets/cpu/widen/wide_builder.h"

namespace hcamp::compiler::cpu {

struct guard_verdict {
  llvm::Value* all_pass; ///< May be false though they do.
  llvm::Value* any_passes;
};

/// For a block behind one such test, which all lanes reach.
std::optional<guard_verdict> decide_guard(wide_builder& builder, const llvm::BasicBlock& block,
                                          llvm::Value* mask, const shape_analysis& shapes,
                                          value_lookup values_of);

} // namespace hcamp::compiler::cpu
