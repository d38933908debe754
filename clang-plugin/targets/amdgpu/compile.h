/// \file
/// The AMD target: for each processor, one code object that holds the kernels of a file. Those past
/// a limit on size share another.
#pragma once

#include "ir/options.h"
#include "targets/target.h"

namespace hcamp::compiler::amdgpu {

std::unique_ptr<target> make_target(const options& settings);

} // namespace hcamp::compiler::amdgpu
