#include "checker/memory_map.h"

#include "coherence/buffer.h"
#include "raw_memory/freed_blocks.h"

#include <dlfcn.h>
#include <sys/mman.h>

namespace hcamp::detail::checker {
namespace {

constexpr std::size_t mapped_page_bytes = 4096;

bool can_reach(hcamp_device& device, std::uintptr_t address, std::uintptr_t page) {
  if (device.memory() == nullptr)
    return msync(bytes_at(page), mapped_page_bytes, MS_ASYNC) == 0;
  // A kernel's constants are part of the program's image.
  Dl_info image;
  return device.backend().reaches(bytes_at(address)) || dladdr(bytes_at(address), &image) != 0;
}

} // namespace

block& memory_map::make_block(std::span<const std::byte> memory, block::origin kind) {
  const stamp& floor = kind == block::origin::tile ? time_.tile_start() : time_.launch_start();
  const std::uintptr_t begin = number_of(memory.data());
  return blocks_.emplace_back(block{begin, begin + memory.size(), kind,
                                    kind != block::origin::unshared,
                                    shadow(memory.size(), time_, floor, pool_)});
}

block& memory_map::add(std::span<const std::byte> memory, block::origin kind) {
  block& added = make_block(memory, kind);
  if (!memory.empty())
    by_start_.emplace(added.begin, &added);
  return added;
}

block* memory_map::known_around(std::uintptr_t address) const {
  const auto found = by_start_.lower_bound(address);
  return found != by_start_.end() && found->second->holds(address, 1) ? found->second : nullptr;
}

block* memory_map::around(std::uintptr_t address) {
  if (block* const known = known_around(address))
    return known;
  if (const std::optional<raw_block> raw = pointer_table::instance().find(bytes_at(address));
      raw && raw->kind != raw_block::origin::noted)
    return &add({raw->start, raw->info.bytes}, block::origin::raw);
  if (const auto freed = freed_block_around(bytes_at(address)); !freed.empty())
    return &add(freed, block::origin::freed);
  if (const auto array = buffer::exposed_around(bytes_at(address), device_.memory());
      !array.empty())
    return &add(array, block::origin::view);
  return nullptr;
}

block* memory_map::around_or_page(std::uintptr_t address) {
  if (block* const known = known_around(address))
    return known;
  const std::uintptr_t page = address / mapped_page_bytes * mapped_page_bytes;
  if (const auto found = pages_.find(page); found != pages_.end())
    return found->second;
  if (block* const found = around(address))
    return found;
  if (!can_reach(device_, address, page))
    return nullptr;
  return pages_[page] = &make_block({bytes_at(page), mapped_page_bytes}, block::origin::page);
}

} // namespace hcamp::detail::checker
