/// \file
/// The kernels that the program holds, which decide the order of the accelerators.
#pragma once

#include "backends/backend.h"

#include <vector>

namespace hcamp::detail {

inline bool has_known_format(const hcamp_kernel& kernel) {
  return kernel.format <= HCAMP_IMAGE_FORMAT;
}

inline bool is_checked(const hcamp_kernel& kernel) {
  return kernel.image_count == 1 && kernel.images[0].target == HCAMP_TARGET_CHECKED;
}

/// Leaves out those of an unknown format.
void register_kernels(std::span<const hcamp_kernel* const> kernels);
void forget_kernel(const hcamp_kernel& kernel);
std::vector<const hcamp_kernel*> registered_kernels();

/// Whether the device can run every kernel registered so far.
bool program_has_code_for(const backend::device& device);
/// Whether any file of the program was built with --check-kernels.
bool has_checked_kernels();

} // namespace hcamp::detail
