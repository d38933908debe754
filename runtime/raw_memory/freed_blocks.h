/// \file
/// Holds on to the addresses of freed raw memory for a while, so that a kernel's use of one is
/// recognised, and not taken for a use of whatever was allocated next.
#pragma once

#include "raw_memory/pointer_table.h"

#include <span>

namespace hcamp::detail {

/// Deallocates it at once if no kernel is checked, and otherwise the oldest blocks beyond a limit.
void deallocate_later(const raw_block& freed, void (*deallocate)(const raw_block&));

/// Empty if the address lies in none of the blocks.
std::span<std::byte> freed_block_around(const std::byte* address);

} // namespace hcamp::detail
