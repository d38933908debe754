/// \file
/// The runtime's C interface for hc_am.hpp, beyond the plain calls of runtime.h. Its rules are that
/// header's.
#pragma once

#include <hcamp/runtime.h>

#pragma GCC visibility push(default)
extern "C" {

/// The fields of hc::AmPointerInfo.
struct hcamp_pointer_info {
  uint32_t size;
  uint8_t is_in_device_memory;
  uint8_t is_managed;
  void* host_address;
  void* device_address;
  void* unaligned_address;
  uint64_t bytes;
  hcamp_device* device;
  uint64_t sequence_number;
  int32_t app_id;
  uint32_t app_flags;
  void* app_pointer;
};

/// `alignment` is a power of two, or 0.
hcamp_status hcamp_memory_allocate_aligned(hcamp_device* device, size_t bytes, int in_host_memory,
                                           size_t alignment, void** memory);
/// Lets kernels use the program's own memory.
hcamp_status hcamp_memory_lock(hcamp_device* device, void* memory, size_t bytes);
/// AMD's GPUs have two kinds of memory. Others can see the fine-grained change during a launch. The
/// calls above give that kind only where they allocate host memory.
hcamp_status hcamp_memory_allocate_grained(hcamp_device* device, size_t bytes, int in_host_memory,
                                           int is_fine_grained, size_t alignment, void** memory);
hcamp_status hcamp_memory_lock_grained(hcamp_device* device, void* memory, size_t bytes,
                                       int is_fine_grained);
/// Waits for the work that might still use the memory.
hcamp_status hcamp_memory_unlock(void* memory);
/// Lets the device's kernels use the allocated or locked block around the address.
hcamp_status hcamp_memory_share(const void* address, hcamp_device* device);

/// As hcamp_memory_copy, for `rows` runs of bytes whose starts lie a pitch apart.
hcamp_status hcamp_memory_copy_rows(hcamp_queue* queue, const void* from, void* to,
                                    size_t row_bytes, size_t rows, size_t from_pitch,
                                    size_t to_pitch, hcamp_event** event);

// The tracker. An address may lie anywhere in a block, or in the alias that a GPU has for locked
// memory. One that lies in none is an error.

hcamp_status hcamp_pointer_find(const void* address, hcamp_pointer_info* info);
hcamp_status hcamp_pointer_add(void* start, const hcamp_pointer_info* info);
hcamp_status hcamp_pointer_update(const void* address, int32_t app_id, uint32_t app_flags,
                                  void* app_pointer);
/// Forgets the block and does not free it.
hcamp_status hcamp_pointer_remove(const void* address);
/// Forgets all of the device's blocks, and frees those that the runtime allocated.
hcamp_status hcamp_pointer_reset(hcamp_device* device, size_t* count);
/// Sums the sizes of the device's allocated device memory, allocated host memory and other blocks.
hcamp_status hcamp_pointer_totals(hcamp_device* device, size_t* device_bytes, size_t* host_bytes,
                                  size_t* user_bytes);
/// Describes on stderr the blocks around and beside the address or, for null, all blocks.
hcamp_status hcamp_pointer_print(const void* address);

/// Whether the kernels of `user` can be given the use of memory that `owner` has.
int hcamp_device_can_map(hcamp_device* user, hcamp_device* owner);
}
#pragma GCC visibility pop
