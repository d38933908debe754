#include "pointer_table.h"

#include "error.h"

#include <algorithm>

namespace hcamp::detail {

pointer_table& pointer_table::instance() { return immortal<pointer_table>(); }

pointer_table::block_map::iterator pointer_table::around(const void* address) {
  const auto* const byte = static_cast<const std::byte*>(address);
  const auto found = blocks_.lower_bound(byte);
  return found != blocks_.end() && found->second.contains(byte) ? found : blocks_.end();
}

void pointer_table::add(raw_block block) {
  const std::lock_guard lock(mutex_);
  for (auto other = blocks_.lower_bound(block.start + block.info.bytes - 1);
       other != blocks_.end() &&
       (block.contains(other->first) || other->second.contains(block.start));
       other = blocks_.erase(other))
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
