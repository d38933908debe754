/// \file
/// Maps math calls to inline_math.h's polynomials or to glibc's vector library, libmvec. LLVM's own
/// table has only six of its functions.
#pragma once

#include "targets/cpu/wide_builder.h"

namespace hcamp::compiler::cpu {

/// Gives null if the callee has no vector version.
llvm::Value* call_vector_math(wide_builder& builder, const llvm::CallInst& call,
                              llvm::ArrayRef<lane_values> operands, llvm::Value* mask);

/// `fmod` of floats. Gives null for any other instruction.
llvm::Value* widen_remainder(wide_builder& builder, const llvm::Instruction& instruction,
                             llvm::ArrayRef<lane_values> operands, llvm::Value* mask);

/// fast_math's `1 / sqrt(x)` without the divider. Gives null for any other instruction.
llvm::Value* estimate_reciprocal_root(wide_builder& builder, const llvm::Instruction& division,
                                      llvm::ArrayRef<lane_values> operands);

} // namespace hcamp::compiler::cpu
