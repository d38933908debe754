/// \file
/// Memory that programs manage themselves, through am_alloc and raw copies.
#pragma once

#include "device.h"

namespace hcamp::detail {

void* allocate_raw(hcamp_device& device, std::size_t bytes, bool in_host_memory);

/// Waits for the work that might still use the block. Throws if it is no block of allocate_raw.
void free_raw(void* memory);

/// Finds out by itself in which memory each side lies.
milestone copy_raw(hcamp_queue& queue, const void* from, void* to, std::size_t bytes);

} // namespace hcamp::detail
