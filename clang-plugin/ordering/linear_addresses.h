/// \file
/// Settles without the solver what unrolled code asks by the thousand: whether two threads meet at
/// addresses that are a constant apart and linear in the thread's position. Both may be multiplied
/// by a value that the threads share, and that product is taken not to wrap.
#pragma once

#include "ir/kernel.h"
#include "ordering/located_accesses.h"

namespace hcamp::compiler::ordering {

/// `reach` is how far apart the threads may be on each axis. False if it cannot tell.
bool stay_apart(const located_access& first, const located_access& second,
                const std::array<int, HCAMP_AXES>& reach,
                llvm::function_ref<bool(const llvm::Instruction&)> is_shared);

} // namespace hcamp::compiler::ordering
