/// \file
/// The three accelerators that every machine has.
#pragma once

#include "backends/backend.h"

namespace hcamp::detail::cpu {

/// `cpu`: holds memory and runs no kernels.
std::unique_ptr<backend::device> make_host_device();
/// `simd`: runs kernels on all cores and vector lanes, in host memory.
std::unique_ptr<backend::device> make_simd_device();
/// `ref`: runs scalar kernels in order, in memory of its own.
std::unique_ptr<backend::device> make_reference_device();

} // namespace hcamp::detail::cpu
