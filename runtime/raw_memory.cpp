#include "raw_memory.h"

#include "device_list.h"
#include "error.h"

#include <map>

namespace hcamp::detail {
namespace {

struct block {
  hcamp_device* device;
  std::size_t bytes;
  bool in_host_memory;
};

struct block_table {
  std::mutex mutex;
  std::map<const std::byte*, block, std::greater<>> by_address;
};

/// Throws if the bytes start in a block and run past its end.
void require_room(const std::byte* start, std::size_t bytes) {
  auto& blocks = immortal<block_table>();
  const std::lock_guard lock(blocks.mutex);
  const auto found = blocks.by_address.lower_bound(start);
  if (found == blocks.by_address.end())
    return;
  const auto offset = static_cast<std::size_t>(start - found->first);
  if (offset < found->second.bytes && bytes > found->second.bytes - offset)
    throw error(HCAMP_INVALID_ARGUMENT, "cannot copy ", bytes, " bytes at offset ", offset,
                " of an am_alloc block of ", found->second.bytes, " bytes.");
}

hcamp_device* owner_of(const void* address) {
  for (hcamp_device* device : devices().all())
    if (!device->is_retired() && device->backend().owns(address))
      return device;
  return nullptr;
}

} // namespace

void* allocate_raw(hcamp_device& requested, std::size_t bytes, bool in_host_memory) {
  requested.require_not_abandoned();
  hcamp_device& device = requested.is_retired() ? devices().simd() : requested;
  std::byte* const memory =
      in_host_memory ? device.backend().allocate_pinned(bytes) : device.allocate(bytes);
  if (memory == nullptr)
    throw error(HCAMP_OUT_OF_MEMORY, "cannot allocate ", bytes, " bytes of pinned host memory.");
  auto& blocks = immortal<block_table>();
  const std::lock_guard lock(blocks.mutex);
  blocks.by_address.emplace(memory, block{&device, bytes, in_host_memory});
  return memory;
}

void free_raw(void* memory) {
  if (memory == nullptr)
    return;
  auto* const start = static_cast<std::byte*>(memory);
  auto& blocks = immortal<block_table>();
  std::unique_lock lock(blocks.mutex);
  const auto entry = blocks.by_address.extract(start);
  lock.unlock();
  if (entry.empty())
    throw error(HCAMP_INVALID_ARGUMENT, "cannot free ", memory,
                ": am_alloc did not give that address, or it is already free.");

  // Kernels can find the block through other memory, so any launch might be using it.
  const block& freed = entry.mapped();
  for (hcamp_device* device : devices().all())
    if (device == freed.device || freed.in_host_memory || freed.device->memory() == nullptr)
      device->drain();
  if (!freed.in_host_memory)
    freed.device->deallocate(start);
  else if (!freed.device->is_retired())
    freed.device->backend().deallocate_pinned(start);
}

milestone copy_raw(hcamp_queue& queue, const void* from, void* to, std::size_t bytes) {
  if (bytes == 0)
    return queue.mark();
  if (from == nullptr || to == nullptr)
    throw error(HCAMP_INVALID_ARGUMENT, "cannot copy ", bytes, " bytes ",
                from == nullptr ? "from" : "to", " a null pointer.");
  hcamp_device* const from_owner = owner_of(from);
  hcamp_device* const to_owner = owner_of(to);
  backend::transfer whole{.from = static_cast<const std::byte*>(from),
                          .to = static_cast<std::byte*>(to),
                          .row_bytes = bytes,
                          .from_device = from_owner != nullptr,
                          .to_device = to_owner != nullptr};
  require_room(whole.from, bytes);
  require_room(whole.to, bytes);

  const auto is_foreign = [&](const hcamp_device* owner) {
    return owner != nullptr && owner != &queue.device();
  };
  if (!is_foreign(from_owner) && !is_foreign(to_owner))
    return queue.copy({&whole, 1});

  queue.wait();
  std::vector<std::byte> between(bytes);
  backend::transfer down = whole;
  backend::transfer up = whole;
  up.from = down.to = between.data();
  up.from_device = down.to_device = false;
  (from_owner != nullptr ? *from_owner : devices().simd()).copy({&down, 1});
  (to_owner != nullptr ? *to_owner : devices().simd()).copy({&up, 1});
  return {};
}

} // namespace hcamp::detail
