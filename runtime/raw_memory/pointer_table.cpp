#include "raw_memory/pointer_table.h"

#include "process/shared_state.h"
#include "support/error.h"

#include <algorithm>
#include <utility>

namespace hcamp::detail {

pointer_table& pointer_table::instance() { return shared<pointer_table>(); }

pointer_table::block_map::iterator pointer_table::around(const void* address) {
  const auto* const byte = static_cast<const std::byte*>(address);
  if (const auto found = blocks_.lower_bound(byte);
      found != blocks_.end() && found->second.contains(byte))
    return found;
  const auto alias = aliases_.lower_bound(byte);
  return alias != aliases_.end() &&
                 std::cmp_less(byte - alias->first, alias->second->second.info.bytes)
             ? alias->second
             : blocks_.end();
}

pointer_table::block_map::iterator pointer_table::erase(block_map::iterator place) {
  if (place->second.kind == raw_block::origin::locked)
    aliases_.erase(place->second.alias());
  return blocks_.erase(place);
}

void pointer_table::set_alias(const std::byte* start, std::byte* alias) {
  const std::lock_guard lock(mutex_);
  const auto place = blocks_.find(start);
  if (place == blocks_.end() || place->second.kind != raw_block::origin::locked ||
      place->second.alias() != start || alias == start)
    return;
  place->second.info.device_address = place->second.info.unaligned_address = alias;
  aliases_[alias] = place;
}

void pointer_table::add(raw_block block) {
  const std::lock_guard lock(mutex_);
  for (auto other = blocks_.lower_bound(block.start + block.info.bytes - 1);
       other != blocks_.end() &&
       (block.contains(other->first) || other->second.contains(block.start));
       other = erase(other))
    if (!block.is_allocated())
      throw error(HCAMP_INVALID_ARGUMENT, "the memory at ", static_cast<void*>(block.start),
                  " overlaps a block that is already tracked.");
  block.info.sequence_number = ++added_;
  const std::byte* const start = block.start;
  blocks_.emplace(start, std::move(block));
}

std::optional<raw_block> pointer_table::find(const void* address) {
  const std::lock_guard lock(mutex_);
  const auto found = around(address);
  return found != blocks_.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<raw_block> pointer_table::all() {
  std::vector<raw_block> listed;
  const std::lock_guard lock(mutex_);
  for (const auto& [start, block] : blocks_)
    if (block.kind != raw_block::origin::allocated_for_runtime)
      listed.push_back(block);
  std::ranges::sort(listed, {}, [](const raw_block& block) { return block.info.sequence_number; });
  return listed;
}

} // namespace hcamp::detail
