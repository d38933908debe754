/// \file
/// The commonest `float` functions as polynomials in place. A call of the vector library would
/// spill every live register, and could not overlap with its neighbours.
#pragma once

#include "targets/cpu/widen/wide_builder.h"

namespace hcamp::compiler::cpu {

/// `name` is that of the `double` function. Gives null if it has no inline form.
/// `call_library` serves for arguments that the polynomial does not cover. Without a fused
/// multiply-add, the results meet only the bounds of fast_math.
llvm::Value* expand_math(wide_builder& builder, llvm::StringRef name, llvm::Value* x,
                         wide_builder::emitter call_library);

/// `fmod`, exactly. Gives null if the processor has no fused multiply-add.
llvm::Value* expand_remainder(wide_builder& builder, llvm::Value* x, llvm::Value* y,
                              wide_builder::emitter call_library);

} // namespace hcamp::compiler::cpu
