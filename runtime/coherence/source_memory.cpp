#include "coherence/source_memory.h"

#include "raw_memory/pointer_table.h"

namespace hcamp::detail {

bool is_ordinary_memory(const void* address) {
  const std::optional<raw_block> block = pointer_table::instance().find(address);
  return !block || block->kind == raw_block::origin::noted;
}

bool share_a_source(const buffer& first, const region& first_part, const buffer& second,
                    const region& second_part) {
  if (first.source() != HCAMP_SOURCE_HOST_MEMORY || second.source() != HCAMP_SOURCE_HOST_MEMORY)
    return false;
  const auto addresses = [](const buffer& data, const region& part) {
    return part.shifted(reinterpret_cast<std::uintptr_t>(data.host));
  };
  return addresses(first, first_part).overlaps(addresses(second, second_part));
}

milestone copy_from_program(hcamp_queue& queue, std::span<const backend::transfer> transfers) {
  milestone done = queue.copy(transfers);
  // A GPU's back end has passed ordinary memory on to its staging buffers by now.
  if (!queue.device().is_gpu() && !done.wait_for({}) && !queue.may_wait_for_host() &&
      is_ordinary_memory(transfers.front().from))
    done.outcome();
  return done;
}

} // namespace hcamp::detail
