/// \file
/// Copies between addresses, in whichever memories those lie.
#pragma once

#include "devices/queue.h"

namespace hcamp::detail {

/// Finds out by itself which sides of `what` are on a device.
milestone copy_raw(hcamp_queue& queue, backend::transfer what);

/// As hcamp_queue::copy, for transfers from host memory that the program can write. Ordinary
/// memory has been read when this returns, unless earlier work may be waiting for the host.
milestone copy_from_program(hcamp_queue& queue, std::span<const backend::transfer> transfers);

/// Whether the memory is neither from am_alloc nor locked.
bool is_ordinary_memory(const void* address);

} // namespace hcamp::detail
