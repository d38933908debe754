/// \file
/// Allocation, access rights, locking and copies.
#include "state.h"

#include <algorithm>
#include <span>

#include <sys/mman.h>

namespace fake {
namespace {

constexpr std::size_t page = 4096;
/// Larger blocks are poisoned only this far, and are not kept for reuse.
constexpr std::size_t most_kept_bytes = std::size_t{1} << 20;

std::size_t in_pages(std::size_t bytes) { return (bytes + page - 1) / page * page; }

std::map<std::size_t, std::vector<std::byte*>>& freed() {
  static auto& by_size = *new std::map<std::size_t, std::vector<std::byte*>>;
  return by_size;
}

/// The address that was freed last comes first. A page that faults follows each block.
std::byte* reserve(std::size_t bytes) {
  if (std::vector<std::byte*>& spare = freed()[in_pages(bytes)]; !spare.empty()) {
    std::byte* const start = spare.back();
    spare.pop_back();
    ++state().counts["reuses"];
    return start;
  }
  return static_cast<std::byte*>(mmap(nullptr, in_pages(bytes) + page, PROT_NONE,
                                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

void release(const block& memory) {
  require(memory.uses == 0, "memory is freed while work in flight uses it");
  mprotect(memory.start, in_pages(memory.bytes), PROT_NONE);
  if (memory.bytes <= most_kept_bytes)
    freed()[in_pages(memory.bytes)].push_back(memory.start);
  else
    madvise(memory.start, in_pages(memory.bytes), MADV_DONTNEED);
  state().blocks.erase(state().blocks.find(memory.start));
}

block* locked_block_at(const void* address) {
  for (auto& [start, each] : state().blocks)
    if (each.locked != nullptr && address >= each.locked && address < each.locked + each.bytes)
      return &each;
  return nullptr;
}

block* known_block_at(const void* address) {
  return block_at(address) != nullptr ? block_at(address) : locked_block_at(address);
}

bool is_fine_grained(const pool& source) {
  return (source.flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED) != 0;
}

block& copied_block(const std::byte* start, std::size_t pitch, const work& copy, bool is_device) {
  block* const found = block_at(start);
  require(found != nullptr, "a copy uses memory that ROCr did not allocate");
  require(block_at(start, (copy.rows - 1) * pitch + copy.row_bytes) == found,
          "a copy overruns its memory");
  require(found->source != nullptr, "the fake does not copy locked memory");
  require(found->source->owner->is_gpu() == is_device, "a copy names the wrong agent");
  require(found->users.contains(copy.gpu), "a copy uses memory that its GPU has no access to");
  return *found;
}

hsa_status_t queue_copy(work copy, bool from_device, bool to_device, std::uint32_t count,
                        const hsa_signal_t* awaited, hsa_signal_t done) {
  if ((count == 0) != (awaited == nullptr))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  // The signal is never set.
  if (copy.row_bytes == 0 || copy.rows == 0)
    return HSA_STATUS_SUCCESS;
  copy.blocks = {&copied_block(copy.from, copy.from_pitch, copy, from_device),
                 &copied_block(copy.to, copy.to_pitch, copy, to_device)};
  require(copy.from + copy.row_bytes <= copy.to || copy.to + copy.row_bytes <= copy.from,
          "a copy's ranges overlap");
  for (const hsa_signal_t each : std::span(awaited, count))
    copy.awaited.push_back(&live(state().signals, each.handle));
  copy.done = &live(state().signals, done.handle);
  admit(state().copies.emplace_back(std::move(copy)));
  return HSA_STATUS_SUCCESS;
}

} // namespace

block* block_at(const void* address, std::size_t bytes) {
  const auto* const first = static_cast<const std::byte*>(address);
  const auto after = state().blocks.upper_bound(first);
  if (after == state().blocks.begin())
    return nullptr;
  block& found = std::prev(after)->second;
  return first + bytes <= found.start + found.bytes ? &found : nullptr;
}

void set_open(const block& memory, bool is_open) {
  if (memory.source != nullptr && memory.source->owner->is_gpu())
    mprotect(memory.start, in_pages(memory.bytes), is_open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

void fill_with_poison(void* start, std::size_t bytes) {
  std::fill_n(static_cast<std::uint32_t*>(start), (bytes + 3) / sizeof poison, poison);
}

} // namespace fake

using namespace fake;

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t handle, size_t size, uint32_t flags,
                                          void** address) {
  FAKE_CALL();
  const pool& source = pool_of(handle);
  if (size == 0 || flags != 0)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (size > source.owner->pool_bytes() || source.segment != HSA_AMD_SEGMENT_GLOBAL)
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  std::byte* const start = reserve(size);
  mprotect(start, in_pages(size), PROT_READ | PROT_WRITE);
  fill_with_poison(start, std::min(size, most_kept_bytes));
  set_open(state().blocks[start] = {start, size, &source, {source.owner}}, false);
  *address = start;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_free(void* address) {
  FAKE_CALL();
  const block* const memory = block_at(address);
  require(memory != nullptr && memory->start == address && memory->source != nullptr,
          "memory is freed twice, or was never allocated");
  release(*memory);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agents_allow_access(uint32_t count, const hsa_agent_t* agents,
                                         const uint32_t* flags, const void* address) {
  FAKE_CALL();
  block* const memory = block_at(address);
  if (count == 0 || agents == nullptr || flags != nullptr)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  require(memory != nullptr && memory->start == address && memory->source != nullptr,
          "access is given to what is not the start of an allocation");
  const agent* const owner = memory->source->owner;
  memory->users = {owner};
  for (const hsa_agent_t each : std::span(agents, count)) {
    require(&agent_of(each) == owner || !owner->has("+no-peers"),
            "access is given to an agent that can never have it");
    memory->users.insert(&agent_of(each));
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock(void* address, size_t size, hsa_agent_t* agents, int count,
                                 void** alias) {
  FAKE_CALL();
  if (size == 0)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  require(block_at(address) == nullptr, "a pool's memory is locked");
  std::byte* const start = reserve(size);
  block& made = state().blocks[start] = {start, size, nullptr};
  made.locked = static_cast<std::byte*>(address);
  for (const hsa_agent_t each : std::span(agents, count))
    made.users.insert(&agent_of(each));
  *alias = start;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock_to_pool(void* address, size_t size, hsa_agent_t* agents, int count,
                                         hsa_amd_memory_pool_t like, uint32_t flags, void** alias) {
  FAKE_CALL();
  if (pool_of(like).owner->type != HSA_DEVICE_TYPE_CPU || flags != 0)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const hsa_status_t code = hsa_amd_memory_lock(address, size, agents, count, alias);
  if (code == HSA_STATUS_SUCCESS)
    block_at(*alias)->is_locked_fine_grained = is_fine_grained(pool_of(like));
  return code;
}

bool fake_rocr_is_fine_grained(const void* address) {
  const std::lock_guard lock(state().mutex);
  const block* const memory = known_block_at(address);
  require(memory != nullptr, "ROCr does not know the memory");
  return memory->source != nullptr ? is_fine_grained(*memory->source)
                                   : memory->is_locked_fine_grained;
}

hsa_status_t hsa_amd_memory_unlock(void* address) {
  FAKE_CALL();
  const block* const memory = locked_block_at(address);
  require(memory != nullptr, "memory is unlocked by another address than the host's");
  release(*memory);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info(const void* address, hsa_amd_pointer_info_t* info,
                                  void* (*allocate)(size_t), uint32_t* count,
                                  hsa_agent_t** accessible) {
  FAKE_CALL();
  if (info->size != sizeof *info)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const block* const memory = known_block_at(address);
  info->type = HSA_EXT_POINTER_TYPE_UNKNOWN;
  if (memory == nullptr)
    return HSA_STATUS_SUCCESS;
  const bool is_locked = memory->source == nullptr;
  info->type = is_locked ? HSA_EXT_POINTER_TYPE_LOCKED : HSA_EXT_POINTER_TYPE_HSA;
  info->agentBaseAddress = memory->start;
  info->hostBaseAddress = is_locked ? memory->locked : memory->start;
  info->sizeInBytes = memory->bytes;
  info->agentOwner = {is_locked ? state().agents[0].handle : memory->source->owner->handle};
  if (allocate != nullptr) {
    *count = 0;
    *accessible = static_cast<hsa_agent_t*>(allocate(memory->users.size() * sizeof(hsa_agent_t)));
    for (const agent* user : memory->users)
      (*accessible)[(*count)++] = {user->handle};
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy(void* to, hsa_agent_t to_agent, const void* from,
                                       hsa_agent_t from_agent, size_t size, uint32_t count,
                                       const hsa_signal_t* awaited, hsa_signal_t done) {
  FAKE_CALL();
  work copy;
  copy.gpu = &agent_of(agent_of(from_agent).is_gpu() ? from_agent : to_agent);
  copy.from = static_cast<const std::byte*>(from);
  copy.to = static_cast<std::byte*>(to);
  copy.row_bytes = size;
  copy.rows = 1;
  return queue_copy(copy, agent_of(from_agent).is_gpu(), agent_of(to_agent).is_gpu(), count,
                    awaited, done);
}

hsa_status_t hsa_amd_memory_async_copy_rect(const hsa_pitched_ptr_t* to,
                                            const hsa_dim3_t* to_offset,
                                            const hsa_pitched_ptr_t* from,
                                            const hsa_dim3_t* from_offset, const hsa_dim3_t* range,
                                            hsa_agent_t gpu, hsa_amd_copy_direction_t direction,
                                            uint32_t count, const hsa_signal_t* awaited,
                                            hsa_signal_t done) {
  FAKE_CALL();
  work copy;
  copy.gpu = &agent_of(gpu);
  if (!copy.gpu->is_gpu() || copy.gpu->processor.starts_with("gfx8"))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  for (const hsa_pitched_ptr_t* side : {from, to})
    require((reinterpret_cast<std::uintptr_t>(side->base) | side->pitch) % 4 == 0 &&
                range->x <= side->pitch && direction != hsaHostToHost,
            "a copy of rows is not aligned, or is no rectangle");
  require(range->z == 1 && from_offset->z == 0 && to_offset->z == 0, "the fake copies no slices");
  copy.from = static_cast<std::byte*>(from->base) + from_offset->y * from->pitch + from_offset->x;
  copy.to = static_cast<std::byte*>(to->base) + to_offset->y * to->pitch + to_offset->x;
  copy.row_bytes = range->x;
  copy.rows = range->y;
  copy.from_pitch = from->pitch;
  copy.to_pitch = to->pitch;
  return queue_copy(copy, direction != hsaHostToDevice, direction != hsaDeviceToHost, count,
                    awaited, done);
}
