/// \file
/// What the harness, which hcc does not compile, needs to know about accelerators.

#pragma once

#include <string>
#include <vector>

namespace benchmark {

/// The device paths of the accelerators that run kernels.
std::vector<std::string> kernel_accelerator_paths();

std::string accelerator_description(const std::string& path);

} // namespace benchmark
