#include "backends/hsa/staging.h"

#include "backends/staging/pieces.h"

namespace hcamp::detail::hsa {

staging_ring::slot& staging_ring::idle_slot(std::size_t turn) {
  slot& next = slots_[turn % slots_.size()];
  if (next.memory == nullptr)
    next.memory = memory_.allocate_on_host(gpu_, gpu_.host_pool, backend::staging_slot_bytes);
  if (next.memory == nullptr)
    gpu_.check(HSA_STATUS_ERROR_OUT_OF_RESOURCES, "allocate a staging buffer");
  if (next.released != nullptr)
    gpu_.wait(*next.released);
  next.released = nullptr;
  return next;
}

void staging_ring::upload(const backend::transfer& what, const sender& send) {
  const std::lock_guard lock(mutex_);
  for (const backend::transfer& piece : cut(what)) {
    slot& stage = idle_slot(turns_++);
    copy_on_host(into(stage.memory, piece));
    stage.released = send(out_of(stage.memory, piece));
  }
}

void staging_ring::download(const backend::transfer& what, const sender& send) {
  const std::vector<backend::transfer> pieces = cut(what);
  const std::lock_guard lock(mutex_);
  std::size_t requested = 0;
  for (std::size_t turn = 0; turn < pieces.size(); ++turn) {
    for (; requested < std::min(pieces.size(), turn + slots_.size()); ++requested) {
      slot& stage = idle_slot(turns_ + requested);
      stage.released = send(into(stage.memory, pieces[requested]));
    }
    copy_on_host(out_of(idle_slot(turns_ + turn).memory, pieces[turn]));
  }
}

} // namespace hcamp::detail::hsa
