/// \file
/// A captured value that both sides of a branch load reaches later code through a phi, which hides
/// that all threads have the same one. This pass loads it once, before the branch.
///
/// Expects: a thread function.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::cpu {

void unite_captured_values(kernel_module& kernel);

} // namespace hcamp::compiler::cpu
