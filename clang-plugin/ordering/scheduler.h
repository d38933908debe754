/// \file
/// Gives pauses their meaning with nothing but barriers that every thread of a tile meets.
///
/// All threads come back to one place after each stretch of code, and agree there on who goes on.
/// The program's own barriers are released last. If threads wait for each other, each wavefront
/// releases its own earliest pause. A wavefront that has long done nothing but wait also lets its
/// lanes pass later waits and urgent steps, where a GPU's lanes would block each other for good.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::ordering {

/// Changes nothing if all threads meet them together anyway.
void schedule_pauses(kernel_module& kernel, const kernel_interface& interface);

} // namespace hcamp::compiler::ordering
