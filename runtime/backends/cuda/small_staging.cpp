#include "backends/cuda/small_staging.h"

#include "backends/cuda/address.h"
#include "backends/cuda/staging.h"
#include "backends/staging/pieces.h"

namespace hcamp::detail::cuda {
namespace {

constexpr std::size_t small_slot_bytes = std::size_t{512} << 10;
constexpr std::size_t small_slots = 8;
/// The driver puts an upload of up to this size into the stream itself, and returns.
constexpr std::size_t most_inline_bytes = std::size_t{64} << 10;

} // namespace

std::optional<small_staging::slot> small_staging::take() {
  const std::lock_guard lock(mutex_);
  if (memory_ == nullptr) {
    gpu_.check(driver().allocate_pinned(&memory_, small_slots * small_slot_bytes,
                                        host_memory_portable_and_mapped),
               "allocate a staging buffer");
    for (std::size_t number = 0; number < small_slots; ++number)
      unused_.push_back({memory_ + number * small_slot_bytes});
  }
  if (unused_.empty() ||
      (unused_.front().is_being_read && driver().query_event(unused_.front().released) != success))
    return std::nullopt;
  slot taken = unused_.front();
  unused_.pop_front();
  taken.is_being_read = false;
  return taken;
}

/// A slot whose copy has failed is not used again.
template <typename Copy> bool small_staging::with_slot(const backend::transfer& what, Copy copy) {
  std::optional<slot> stage =
      what.rows * what.row_bytes <= small_slot_bytes ? take() : std::nullopt;
  if (!stage)
    return false;
  copy(*stage);
  const std::lock_guard lock(mutex_);
  unused_.insert(stage->is_being_read ? unused_.end() : unused_.begin(), *stage);
  return true;
}

bool small_staging::upload(const backend::transfer& what, stream_handle stream) {
  if (what.rows == 1 && what.row_bytes <= most_inline_bytes &&
      inspect(what.from).type == memory_type::unknown) {
    copy_direct(gpu_, what, stream);
    return true;
  }
  return with_slot(what, [&](slot& stage) {
    if (stage.released == nullptr)
      gpu_.check(driver().create_event(&stage.released, event_without_timing), "create an event");
    copy_on_host(into(stage.memory, what));
    copy_direct(gpu_, out_of(stage.memory, what), stream);
    gpu_.check(driver().record_event(stage.released, stream), "record an event");
    stage.is_being_read = true;
  });
}

bool small_staging::download(const backend::transfer& what, stream_handle stream) {
  return with_slot(what, [&](const slot& stage) {
    copy_direct(gpu_, into(stage.memory, what), stream);
    gpu_.check(driver().wait_for_stream(stream), "finish queued work");
    copy_on_host(out_of(stage.memory, what));
  });
}

} // namespace hcamp::detail::cuda
