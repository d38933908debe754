#include "raw_memory/raw_memory.h"

#include "devices/device_list.h"
#include "raw_memory/freed_blocks.h"
#include "support/error.h"

#include <boost/align/align_up.hpp>

#include <algorithm>
#include <bit>

namespace hcamp::detail {
namespace {

constexpr std::size_t page_bytes = 4096;

/// While these are clear, a launch on `simd` need not look at its pointers.
std::atomic<bool> has_allocated_on_gpu = false;
std::atomic<bool> has_aliases = false;

hcamp_pointer_info describe(hcamp_device& device, void* start, std::size_t bytes,
                            bool in_host_memory) {
  return {.size = sizeof(hcamp_pointer_info),
          .is_in_device_memory = !in_host_memory,
          .is_managed = 0,
          .host_address = in_host_memory ? start : nullptr,
          .device_address = start,
          .unaligned_address = start,
          .bytes = bytes,
          .device = &device,
          .sequence_number = 0,
          .app_id = -1,
          .app_flags = 0,
          .app_pointer = nullptr};
}

std::byte* allocate_block(backend::device& device, std::size_t bytes, bool in_host_memory,
                          bool is_fine_grained) {
  if (in_host_memory)
    return is_fine_grained ? device.allocate_pinned(bytes)
                           : device.allocate_pinned_coarse_grained(bytes);
  return is_fine_grained ? device.allocate_fine_grained(bytes) : device.allocate(bytes);
}

void deallocate(const raw_block& block) noexcept {
  hcamp_device& device = *block.info.device;
  auto* const memory = static_cast<std::byte*>(block.info.unaligned_address);
  if (block.info.is_in_device_memory != 0)
    device.deallocate(memory);
  else if (!device.is_retired())
    device.backend().deallocate_pinned(memory);
}

/// Kernels can find a block through other memory, so any launch that could reach it might use it.
void end_use(const raw_block& block) {
  hcamp_device& owner = *block.info.device;
  for (hcamp_device* device : devices().all())
    if (device == &owner || block.is_pinned() || owner.memory() == nullptr ||
        can_map(*device, owner))
      device->drain();
  for (hcamp_device* device : block.pinned_by)
    if (!device->is_retired())
      device->backend().unpin(block.start);
}

/// Makes the tracker give the address at which a locked block's own accelerator finds it.
void report_alias(const void* address, hcamp_device& user) {
  const std::optional<raw_block> block = pointer_table::instance().find(address);
  if (!block || block->kind != raw_block::origin::locked ||
      (block->info.device != &user && block->info.device != &devices().host()))
    return;
  if (std::byte* const alias = user.backend().alias_of(block->start); alias != block->start) {
    has_aliases = true;
    pointer_table::instance().set_alias(block->start, alias);
  }
}

template <typename Predicate>
std::optional<raw_block> take_if(const void* address, Predicate fits) {
  std::optional<raw_block> taken;
  pointer_table::instance().edit(address, [&](const raw_block& block) {
    if (fits(block))
      taken = block;
    return taken.has_value();
  });
  return taken;
}

} // namespace

void* allocate_raw(hcamp_device& requested, std::size_t bytes, bool in_host_memory,
                   std::size_t alignment, raw_block::origin kind, bool is_fine_grained) {
  if (alignment != 0 && !std::has_single_bit(alignment))
    throw error(HCAMP_INVALID_ARGUMENT, "the alignment ", alignment, " is not a power of two.");
  requested.require_not_abandoned();
  hcamp_device& device = requested.is_retired() ? devices().simd() : requested;
  bytes = std::max<std::size_t>(bytes, 1);
  // A GPU may have to pin the block later, and pins whole pages.
  const bool takes_pages = in_host_memory && !device.is_gpu();
  alignment = std::max<std::size_t>(alignment, takes_pages ? page_bytes : HCAMP_BLOCK_ALIGNMENT);
  std::size_t padded = 0;
  const bool is_too_large = __builtin_add_overflow(
      bytes, alignment - HCAMP_BLOCK_ALIGNMENT + (takes_pages ? page_bytes : 0), &padded);
  std::byte* memory = nullptr;
  if (!is_too_large)
    do
      memory = allocate_block(device.backend(), padded, in_host_memory, is_fine_grained);
    while (memory == nullptr && device.reclaim_spares());
  if (memory == nullptr)
    throw error(HCAMP_OUT_OF_MEMORY, "cannot allocate ", bytes, " bytes of raw memory for \"",
                device.info().path, "\".");

  auto* const start =
      static_cast<std::byte*>(boost::alignment::align_up(static_cast<void*>(memory), alignment));
  raw_block block{start, kind, describe(device, start, bytes, in_host_memory), is_fine_grained};
  block.info.is_managed = 1;
  block.info.unaligned_address = memory;
  if (device.is_gpu() && !in_host_memory)
    has_allocated_on_gpu = true;
  pointer_table::instance().add(std::move(block));
  return start;
}

void free_raw(void* memory) {
  if (memory == nullptr)
    return;
  const std::optional<raw_block> freed = take_if(memory, [&](const raw_block& block) {
    return block.is_allocated() && block.start == memory;
  });
  if (!freed)
    throw error(HCAMP_INVALID_ARGUMENT, "cannot free ", memory,
                ": am_alloc did not give that address, or it is already free.");
  end_use(*freed);
  deallocate_later(*freed, deallocate);
}

void lock_raw(hcamp_device& device, void* memory, std::size_t bytes, bool is_fine_grained) {
  if (memory == nullptr || bytes == 0)
    throw error(HCAMP_INVALID_ARGUMENT, "cannot lock ", bytes, " bytes at ", memory, ".");
  pointer_table::instance().add({static_cast<std::byte*>(memory), raw_block::origin::locked,
                                 describe(device, memory, bytes, true), is_fine_grained});
  try {
    share_raw(memory, device);
  } catch (...) {
    forget_raw(memory);
    throw;
  }
}

void unlock_raw(void* memory) {
  const std::optional<raw_block> unlocked = take_if(
      memory, [](const raw_block& block) { return block.kind == raw_block::origin::locked; });
  if (!unlocked)
    throw error(HCAMP_INVALID_ARGUMENT, "cannot unlock ", memory, ", which is not locked.");
  end_use(*unlocked);
}

void forget_raw(const void* address) {
  const std::optional<raw_block> forgotten =
      take_if(address, [](const raw_block&) { return true; });
  if (!forgotten)
    throw_untracked(address);
  if (!forgotten->pinned_by.empty())
    end_use(*forgotten);
}

std::byte* without_alias(const void* address) {
  auto* const byte = static_cast<std::byte*>(const_cast<void*>(address));
  const std::optional<raw_block> block =
      has_aliases ? pointer_table::instance().find(byte) : std::nullopt;
  return block && !block->contains(byte) ? block->start + (byte - block->alias()) : byte;
}

bool can_map(hcamp_device& user, hcamp_device& owner) {
  return !user.is_retired() && !owner.is_retired() && user.backend().can_map(owner.backend());
}

void share_raw(const void* address, hcamp_device& user) {
  user.require_working();
  const bool is_tracked = pointer_table::instance().edit(address, [&](raw_block& block) {
    hcamp_device& owner = *block.info.device;
    if (block.kind == raw_block::origin::noted)
      throw error(HCAMP_INVALID_ARGUMENT, "the memory at ", address,
                  " is neither from am_alloc nor locked, so it cannot be shared.");
    if (user.memory() != nullptr ? user.backend().reaches(block.start)
                                 : block.is_pinned() || !owner.is_gpu())
      return false;
    if (block.is_pinned()) {
      block.pinned_by.reserve(block.pinned_by.size() + 1);
      if (block.is_fine_grained)
        user.backend().pin_fine_grained(block.start, block.info.bytes);
      else
        user.backend().pin(block.start, block.info.bytes);
      block.pinned_by.push_back(&user);
    } else if (can_map(user, owner)) {
      user.backend().map(owner.backend());
    } else {
      throw error(HCAMP_UNSUPPORTED, "accelerator \"", user.info().path, "\" is no peer of \"",
                  owner.info().path, "\".");
    }
    return false;
  });
  if (!is_tracked)
    throw_untracked(address);
  report_alias(address, user);
}

std::string why_unreachable(const std::byte* pointer, hcamp_device& device) {
  const bool is_in_host = device.memory() == nullptr;
  if (!device.is_gpu() && without_alias(pointer) != pointer)
    return "is a GPU's address for locked memory, which that accelerator cannot use. Capture the "
           "host's address.";
  if (pointer == nullptr || (is_in_host && !has_allocated_on_gpu.load(std::memory_order_relaxed)))
    return {};
  // The byte before counts too: the end of a block is a sound thing to capture.
  if (!is_in_host && (device.backend().reaches(pointer) || device.backend().reaches(pointer - 1)))
    return {};
  std::optional<raw_block> block = pointer_table::instance().find(pointer);
  if (!block && !is_in_host)
    block = pointer_table::instance().find(pointer - 1);
  const bool is_devices = block && block->is_allocated() && !block->is_pinned() &&
                          (!is_in_host || block->info.device->is_gpu());
  if (is_devices)
    return concat("points to memory of accelerator \"", block->info.device->info().path,
                  "\", which that accelerator cannot reach. Copy the data, or map it with "
                  "am_map_to_peers if the two are peers.");
  if (is_in_host)
    return {};
  if (!block || !block->is_pinned())
    return "points to host memory, which that accelerator cannot reach. Capture the value itself, "
           "or keep the data in an array_view or in memory from am_alloc.";
  share_raw(block->start, device);
  return {};
}

void throw_untracked(const void* address) {
  throw error(HCAMP_INVALID_ARGUMENT, "the address ", address, " lies in no tracked block.");
}

} // namespace hcamp::detail
