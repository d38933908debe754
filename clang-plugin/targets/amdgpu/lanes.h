/// \file
/// Turns each exchange between lanes into the hardware's own instructions.
///
/// Expects: a tiled kernel that will run with 64 lanes a wavefront.
#pragma once

#include "ir/kernel.h"
#include "targets/amdgpu/processor.h"

namespace hcamp::compiler::amdgpu {

void lower_lane_exchanges(kernel_module& kernel, const kernel_interface& interface,
                          const processor& gpu);

} // namespace hcamp::compiler::amdgpu
