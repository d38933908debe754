/// \file
/// The NVIDIA target: PTX modules, which the driver compiles on first launch.
#pragma once

#include "ir/options.h"
#include "targets/target.h"

namespace hcamp::compiler::nvptx {

/// A kernel's first image serves any launch. Its other versions follow.
std::unique_ptr<target> make_target(const options& settings);

} // namespace hcamp::compiler::nvptx
