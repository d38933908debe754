/// \file
/// Memory that programs manage themselves, and which devices can reach it.
#pragma once

#include "raw_memory/pointer_table.h"

namespace hcamp::detail {

void* allocate_raw(hcamp_device& device, std::size_t bytes, bool in_host_memory,
                   std::size_t alignment = 0,
                   raw_block::origin kind = raw_block::origin::allocated_for_runtime,
                   bool is_fine_grained = false);
/// Waits for the work that might still use the block. Throws if it is no block of allocate_raw.
void free_raw(void* memory);

void lock_raw(hcamp_device& device, void* memory, std::size_t bytes, bool is_fine_grained);
void unlock_raw(void* memory);
/// Drops the record of the block around the address, and frees nothing.
void forget_raw(const void* address);

/// The host's address for one in the alias of locked memory. Any other stays as it is.
std::byte* without_alias(const void* address);

bool can_map(hcamp_device& user, hcamp_device& owner);
/// Throws unless the block around the address can be made usable by the device's kernels.
void share_raw(const void* address, hcamp_device& user);
/// Empty if the device's kernels may follow the pointer; otherwise the reason and the remedy.
/// Pinned memory is shared with a device when it is first needed there.
std::string why_unreachable(const std::byte* pointer, hcamp_device& device);

[[noreturn]] void throw_untracked(const void* address);

} // namespace hcamp::detail
