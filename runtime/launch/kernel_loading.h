/// \file
/// The kernels' loaded code on each device.
#pragma once

#include "devices/device.h"

namespace hcamp::detail {

/// Waits for the kernels' launches, since their code is about to be unmapped.
void unregister_kernels(std::span<const hcamp_kernel* const> kernels) noexcept;

/// Throws unless this runtime can read the descriptor beyond its first field.
void require_known_format(const hcamp_kernel& descriptor);

/// Loads the kernel on first use. Throws, with the remedy, if it has no code for the device.
backend::kernel& loaded_kernel(const hcamp_kernel& descriptor, hcamp_device& device);

/// Loads each kernel that has code for the device. One that fails is left to its own launch.
void load_all_kernels(hcamp_device& device);

} // namespace hcamp::detail
