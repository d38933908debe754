/// \file
/// Loads every captured value once, at the start. A load that both sides of a branch made would
/// hide behind a phi that all threads have the same value. And with the loads out of the way, the
/// branches of a function that clamps or mirrors an index become selects.
///
/// Expects: a thread function.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::cpu {

void unite_captured_values(kernel_module& kernel);

} // namespace hcamp::compiler::cpu
