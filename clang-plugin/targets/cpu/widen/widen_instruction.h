/// \file
/// Widens one instruction that is neither a phi nor a terminator.
///
/// A uniform one stays scalar. One that has no vector form runs lane by lane.
#pragma once

#include "analysis/shape_analysis.h"
#include "targets/cpu/widen/wide_builder.h"

namespace hcamp::compiler::cpu {

lane_values widen_instruction(wide_builder& builder, const llvm::Instruction& instruction,
                              value_lookup values_of, const shape_analysis& shapes,
                              llvm::Value* mask);

} // namespace hcamp::compiler::cpu
