/// \file
/// Maps math calls to inline_math.h's polynomials or to the vector functions of runtime/math/.
#pragma once

#include "lowering/math_functions.h"
#include "targets/cpu/widen/wide_builder.h"

namespace hcamp::compiler::cpu {

bool has_vector_form(const math_function& function);

/// Gives null if the callee has no vector version.
llvm::Value* call_vector_math(wide_builder& builder, const llvm::CallInst& call,
                              llvm::ArrayRef<lane_values> operands, llvm::Value* mask);

/// `fmod` of floats. Gives null for any other instruction.
llvm::Value* widen_remainder(wide_builder& builder, const llvm::Instruction& instruction,
                             llvm::ArrayRef<lane_values> operands, llvm::Value* mask);

/// Whether a scalar instruction is the division of fast_math's `1 / sqrt(x)`.
bool is_fast_reciprocal_root(const llvm::Instruction& division);
/// `1 / sqrt(x)` without the divider.
llvm::Value* reciprocal_root(wide_builder& builder, llvm::Value* x);
/// The two together. Gives null for any other instruction.
llvm::Value* estimate_reciprocal_root(wide_builder& builder, const llvm::Instruction& division,
                                      llvm::ArrayRef<lane_values> operands);

/// Gives a math function one result for one argument, wherever in the launch a thread is. A row's
/// last threads, a value that all lanes share and a scalar region would otherwise get the C
/// library's result. The scalar target keeps those, except where they exceed their bounds.
///
/// Expects: a function that is widened, or stays scalar for good.
void match_scalar_math(llvm::Function& function, const instruction_set& processor);

} // namespace hcamp::compiler::cpu
