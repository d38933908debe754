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

/// Lanes that share an address combine their values first, if the result is unused or the update is
/// a sum. In a worker's own memory, neighbouring elements are updated as a vector, and a few bins
/// are counted by comparisons. The rest runs lane by lane.
llvm::Value* widen_atomic(wide_builder& builder, const llvm::AtomicRMWInst& atomic,
                          llvm::ArrayRef<lane_values> operands, llvm::Value* mask);

/// For a call that is primitive::is_for_wavefront, where the group's lanes are a wavefront's.
lane_values widen_exchange(wide_builder& builder, const llvm::CallInst& call,
                           llvm::ArrayRef<lane_values> operands, llvm::Value* mask);

} // namespace hcamp::compiler::cpu
