/// \file
/// Hands a kernel to the runtime, which runs its threads. See <hcamp/debug_kernel.h>.
///
/// Expects: a kernel whose only primitives are its pauses, its position and its tile's memory.
#pragma once

#include "targets/debug/sanitizing.h"
#include "targets/target.h"

namespace hcamp::compiler::debug {

image add_entry(kernel_module& kernel, kernel_interface& interface, const lowered_kernel& lowered,
                sanitizer_set sanitizers);

} // namespace hcamp::compiler::debug
