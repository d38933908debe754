/// \file
/// Spares a launch the fences and scopes that nobody could miss.
#pragma once

#include "backends/cuda/memory_pool.h"

#include <hcamp/exposure.h>
#include <hcamp/kernel_abi.h>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace hcamp::detail::cuda {

bool is_adjustable(std::string_view ptx);

/// For a launch on the GPU with this ordinal, if no other GPU has mapped its memory.
hcamp_exposure exposure_of(std::span<const hcamp_capture> captures,
                           std::span<const std::byte> arguments, int ordinal, memory_pool& own);

std::string adjusted(std::string_view ptx, hcamp_exposure exposure);

} // namespace hcamp::detail::cuda
