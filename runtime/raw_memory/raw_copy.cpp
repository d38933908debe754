#include "raw_memory/raw_copy.h"

#include "devices/device_list.h"
#include "raw_memory/pointer_table.h"
#include "support/error.h"
#include "trace/purpose.h"

namespace hcamp::detail {
namespace {

/// Checks one side of a copy, and gives the device in whose own memory it lies, if any.
hcamp_device* owner_of(const std::byte* start, std::size_t pitch, const backend::transfer& what) {
  if (start == nullptr)
    throw error(HCAMP_INVALID_ARGUMENT, "cannot copy ", what.rows * what.row_bytes, " bytes ",
                what.from == nullptr ? "from" : "to", " a null pointer.");
  std::size_t span = 0;
  if ((what.rows > 1 && pitch < what.row_bytes) ||
      __builtin_mul_overflow(what.rows - 1, pitch, &span) ||
      __builtin_add_overflow(span, what.row_bytes, &span))
    throw error(HCAMP_INVALID_ARGUMENT, "cannot copy ", what.rows, " rows of ", what.row_bytes,
                " bytes with a pitch of ", pitch,
                ". A pitch is the distance in bytes between the starts of two rows.");

  if (const auto block = pointer_table::instance().find(start); block && block->is_allocated()) {
    const auto offset = static_cast<std::size_t>(start - block->start);
    if (span > block->info.bytes - offset)
      throw error(HCAMP_INVALID_ARGUMENT, "cannot copy ", span, " bytes at offset ", offset,
                  " of an am_alloc block of ", block->info.bytes, " bytes.");
    block->info.device->require_working();
    return block->is_pinned() ? nullptr : block->info.device->memory();
  }
  for (hcamp_device* device : devices().all())
    if (!device->is_retired() && device->backend().owns(start))
      return device;
  return nullptr;
}

void copy_through_host(const backend::transfer& what, hcamp_device* from_owner,
                       hcamp_device* to_owner) {
  trace::purpose cause("accelerator_view::copy of another accelerator's memory");
  cause.shows_waits = false;
  if (from_owner == nullptr || to_owner == nullptr || from_owner == to_owner) {
    hcamp_device* const device = from_owner != nullptr ? from_owner : to_owner;
    return (device != nullptr ? *device : devices().simd()).copy({&what, 1});
  }
  std::vector<std::byte> between(what.rows * what.row_bytes);
  backend::transfer down = what;
  backend::transfer up = what;
  up.from = down.to = between.data();
  up.from_pitch = down.to_pitch = what.row_bytes;
  up.from_device = down.to_device = false;
  from_owner->copy({&down, 1});
  to_owner->copy({&up, 1});
}

} // namespace

milestone copy_raw(hcamp_queue& queue, backend::transfer what) {
  if (what.row_bytes == 0 || what.rows == 0)
    return queue.mark();
  hcamp_device* const from_owner = owner_of(what.from, what.from_pitch, what);
  hcamp_device* const to_owner = owner_of(what.to, what.to_pitch, what);
  what.from_device = from_owner != nullptr;
  what.to_device = to_owner != nullptr;

  const auto is_foreign = [&](const hcamp_device* owner) {
    return owner != nullptr && owner != &queue.device();
  };
  // A GPU's engine for rows cannot be relied on to reach ordinary memory.
  const bool is_hosts = queue.device().is_gpu() && what.rows > 1 && !from_owner && !to_owner;
  if (!is_foreign(from_owner) && !is_foreign(to_owner) && !is_hosts)
    return what.from_device ? queue.copy({&what, 1}) : copy_from_program(queue, {&what, 1});
  return queue.run_on_host([=] { copy_through_host(what, from_owner, to_owner); });
}

bool is_ordinary_memory(const void* address) {
  const std::optional<raw_block> block = pointer_table::instance().find(address);
  return !block || block->kind == raw_block::origin::noted;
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
