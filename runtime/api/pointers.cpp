#include "api/status.h"
#include "raw_memory/raw_copy.h"
#include "raw_memory/raw_memory.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

using namespace hcamp::detail;

namespace {

void print_block(const raw_block& block, const char* relation) {
  const char* const kind = block.kind == raw_block::origin::noted    ? "user"
                           : block.kind == raw_block::origin::locked ? "locked"
                           : block.is_pinned()                       ? "pinned"
                                                                     : "device";
  std::fputs(concat("hcamp: ", relation, "block ", block.info.sequence_number, " at ",
                    static_cast<void*>(block.start), ": ", block.info.bytes, " bytes of ", kind,
                    " memory for \"", block.info.device->info().path, "\"\n")
                 .c_str(),
             stderr);
}

void print_neighbours(const std::byte* address, std::vector<raw_block> blocks) {
  std::ranges::sort(blocks, {}, &raw_block::start);
  const auto above = std::ranges::upper_bound(blocks, address, {}, &raw_block::start);
  if (above != blocks.begin() && std::prev(above)->contains(address))
    return print_block(*std::prev(above), "the address is in ");
  std::fputs("hcamp: the address is in no tracked block\n", stderr);
  if (above != blocks.begin())
    print_block(*std::prev(above), "below it is ");
  if (above != blocks.end())
    print_block(*above, "above it is ");
}

} // namespace

hcamp_status hcamp_memory_allocate(hcamp_device* device, size_t bytes, int in_host_memory,
                                   void** memory) {
  return hcamp_memory_allocate_aligned(device, bytes, in_host_memory, 0, memory);
}

hcamp_status hcamp_memory_allocate_aligned(hcamp_device* device, size_t bytes, int in_host_memory,
                                           size_t alignment, void** memory) {
  return hcamp_memory_allocate_grained(device, bytes, in_host_memory,
                                       /*is_fine_grained=*/in_host_memory, alignment, memory);
}

hcamp_status hcamp_memory_allocate_grained(hcamp_device* device, size_t bytes, int in_host_memory,
                                           int is_fine_grained, size_t alignment, void** memory) {
  return guarded([&] {
    *memory = allocate_raw(*device, bytes, in_host_memory != 0, alignment,
                           raw_block::origin::allocated, is_fine_grained != 0);
  });
}

hcamp_status hcamp_memory_free(void* memory) {
  return guarded("am_free", [&] { free_raw(memory); });
}

hcamp_status hcamp_memory_lock(hcamp_device* device, void* memory, size_t bytes) {
  return hcamp_memory_lock_grained(device, memory, bytes, /*is_fine_grained=*/0);
}

hcamp_status hcamp_memory_lock_grained(hcamp_device* device, void* memory, size_t bytes,
                                       int is_fine_grained) {
  return guarded([&] { lock_raw(*device, memory, bytes, is_fine_grained != 0); });
}

hcamp_status hcamp_memory_unlock(void* memory) {
  return guarded("am_memory_host_unlock", [&] { unlock_raw(memory); });
}

hcamp_status hcamp_memory_share(const void* address, hcamp_device* device) {
  return guarded([&] { share_raw(address, *device); });
}

hcamp_status hcamp_memory_copy(hcamp_queue* queue, const void* from, void* to, size_t bytes,
                               hcamp_event** event) {
  return hcamp_memory_copy_rows(queue, from, to, bytes, 1, 0, 0, event);
}

hcamp_status hcamp_memory_copy_rows(hcamp_queue* queue, const void* from, void* to,
                                    size_t row_bytes, size_t rows, size_t from_pitch,
                                    size_t to_pitch, hcamp_event** event) {
  return guarded(event != nullptr ? "accelerator_view::copy_async" : "accelerator_view::copy", [&] {
    deliver(copy_raw(*queue->working_queue(), {.from = without_alias(from),
                                               .to = without_alias(to),
                                               .row_bytes = row_bytes,
                                               .rows = rows,
                                               .from_pitch = from_pitch,
                                               .to_pitch = to_pitch}),
            event);
  });
}

hcamp_status hcamp_pointer_find(const void* address, hcamp_pointer_info* info) {
  return guarded([&] {
    std::optional<raw_block> block = pointer_table::instance().find(address);
    if (!block)
      throw_untracked(address);
    if (!block->contains(static_cast<const std::byte*>(address)))
      block->info.is_in_device_memory = 1;
    block->info.size = std::min(block->info.size, info->size);
    std::memcpy(info, &block->info, block->info.size);
  });
}

hcamp_status hcamp_pointer_add(void* start, const hcamp_pointer_info* info) {
  return guarded([&] {
    if (start == nullptr || info->bytes == 0)
      throw error(HCAMP_INVALID_ARGUMENT, "cannot track ", info->bytes, " bytes at ", start, ".");
    pointer_table::instance().add(
        {static_cast<std::byte*>(start), raw_block::origin::noted, *info});
  });
}

hcamp_status hcamp_pointer_update(const void* address, int32_t app_id, uint32_t app_flags,
                                  void* app_pointer) {
  return guarded([&] {
    const auto update = [&](raw_block& block) {
      block.info.app_id = app_id;
      block.info.app_flags = app_flags;
      block.info.app_pointer = app_pointer;
      return false;
    };
    if (!pointer_table::instance().edit(address, update))
      throw_untracked(address);
  });
}

hcamp_status hcamp_pointer_remove(const void* address) {
  return guarded([&] { forget_raw(address); });
}

hcamp_status hcamp_pointer_reset(hcamp_device* device, size_t* count) {
  return guarded("am_memtracker_reset", [&] {
    *count = 0;
    for (const raw_block& block : pointer_table::instance().all())
      if (block.info.device == device) {
        block.is_allocated() ? free_raw(block.start) : forget_raw(block.start);
        ++*count;
      }
  });
}

hcamp_status hcamp_pointer_totals(hcamp_device* device, size_t* device_bytes, size_t* host_bytes,
                                  size_t* user_bytes) {
  return guarded([&] {
    *device_bytes = *host_bytes = *user_bytes = 0;
    for (const raw_block& block : pointer_table::instance().all())
      if (block.info.device == device)
        *(block.info.is_managed == 0            ? user_bytes
          : block.info.is_in_device_memory != 0 ? device_bytes
                                                : host_bytes) += block.info.bytes;
  });
}

hcamp_status hcamp_pointer_print(const void* address) {
  return guarded([&] {
    std::vector<raw_block> blocks = pointer_table::instance().all();
    if (address != nullptr)
      return print_neighbours(static_cast<const std::byte*>(address), std::move(blocks));
    for (const raw_block& block : blocks)
      print_block(block, "");
  });
}

int hcamp_device_can_map(hcamp_device* user, hcamp_device* owner) {
  return can_map(*user, *owner) ? 1 : 0;
}
