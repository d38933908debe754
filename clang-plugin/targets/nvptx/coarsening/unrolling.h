/// \file
/// Unrolls loops before threads are interleaved, after which LLVM would find them too large.
///
/// Expects and ensures: a normalised kernel.
#pragma once

#include "analysis/accesses.h"
#include "ir/kernel.h"

namespace hcamp::compiler::nvptx {

/// Those whose count is a constant. A GPU keeps a local array in registers only if every index is.
/// `largest` bounds the result for any other loop.
void unroll_fixed_loops(kernel_module& kernel, unsigned largest);

/// Makes one iteration of several in the innermost loops whose count or bound is a multiple.
void unroll_in_part(kernel_module& kernel);

/// Whether the access steps from one element to the next in a short, innermost loop.
bool is_walk(const access& use);

/// Makes one iteration of several in the loops that have a walk.
void unroll_walks(kernel_module& kernel);

} // namespace hcamp::compiler::nvptx
