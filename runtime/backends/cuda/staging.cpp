#include "backends/cuda/staging.h"

#include "backends/staging/pieces.h"

#include <algorithm>

namespace hcamp::detail::cuda {

void copy_direct(context& gpu, const backend::transfer& what, stream_handle stream) {
  constexpr std::size_t longest_pitch = 0x7fffffff;
  if (what.rows > 1 && std::max(what.from_pitch, what.to_pitch) <= longest_pitch) {
    const pitched_copy copy{.from = {.unified_address = what.from, .pitch = what.from_pitch},
                            .to = {.unified_address = what.to, .pitch = what.to_pitch},
                            .row_bytes = what.row_bytes,
                            .rows = what.rows};
    return gpu.check(driver().copy_pitched(&copy, stream), "copy data");
  }
  for (std::size_t row = 0; row < what.rows; ++row)
    gpu.check(driver().copy(what.to + row * what.to_pitch, what.from + row * what.from_pitch,
                            what.row_bytes, stream),
              "copy data");
}

staging_ring::slot& staging_ring::idle_slot(std::size_t turn) {
  slot& next = slots_[turn % slots_.size()];
  if (next.memory == nullptr)
    gpu_.check(driver().allocate_pinned(&next.memory, backend::staging_slot_bytes,
                                        host_memory_portable_and_mapped),
               "allocate a staging buffer");
  if (next.released == nullptr)
    gpu_.check(driver().create_event(&next.released, event_without_timing), "create an event");
  gpu_.check(driver().wait_for_event(next.released), "wait for a copy");
  return next;
}

void staging_ring::upload(const backend::transfer& what, stream_handle stream) {
  const std::vector<backend::transfer> pieces = cut(what);
  const std::lock_guard lock(mutex_);
  for (std::size_t turn = 0; turn < pieces.size(); ++turn) {
    const slot& stage = idle_slot(turn);
    copy_on_host(into(stage.memory, pieces[turn]));
    copy_direct(gpu_, out_of(stage.memory, pieces[turn]), stream);
    gpu_.check(driver().record_event(stage.released, stream), "record an event");
  }
}

void staging_ring::download(const backend::transfer& what, stream_handle stream) {
  const std::vector<backend::transfer> pieces = cut(what);
  const std::lock_guard lock(mutex_);
  std::size_t requested = 0;
  for (std::size_t turn = 0; turn < pieces.size(); ++turn) {
    for (; requested < std::min(pieces.size(), turn + slots_.size()); ++requested) {
      const slot& stage = idle_slot(requested);
      copy_direct(gpu_, into(stage.memory, pieces[requested]), stream);
      gpu_.check(driver().record_event(stage.released, stream), "record an event");
    }
    copy_on_host(out_of(idle_slot(turn).memory, pieces[turn]));
  }
}

} // namespace hcamp::detail::cuda
