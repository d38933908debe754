#include "checker/shadow.h"

#include "process/shared_state.h"
#include "support/error.h"

#include <bit>
#include <cstring>
#include <mutex>

namespace hcamp::detail::checker {
namespace {

struct idle_pools {
  std::mutex mutex;
  std::vector<std::unique_ptr<shadow_pool>> members;
};

} // namespace

shadow_pool::lease shadow_pool::borrow() {
  auto& idle = shared<idle_pools>();
  const std::lock_guard lock(idle.mutex);
  if (idle.members.empty())
    return lease(new shadow_pool);
  lease pool(idle.members.back().release());
  idle.members.pop_back();
  return pool;
}

void shadow_pool::returner::operator()(shadow_pool* pool) const {
  std::unique_ptr<shadow_pool> owned(pool);
  // Every launch must have most of the stamps ahead of it.
  if (pool->next_stamp >> (record::stamp_bits - 2) != 0)
    return;
  pool->spare_.merge(pool->taken_);
  auto& idle = shared<idle_pools>();
  const std::lock_guard lock(idle.mutex);
  idle.members.push_back(std::move(owned));
}

record* shadow_pool::take_plane(std::size_t cells, bool is_dense) {
  if (const auto fitting = spare_.lower_bound(cells); fitting != spare_.end())
    return taken_.insert(spare_.extract(fitting))->second.get();
  // A plane that has proved too small makes way, so that growing data leaves no trail.
  if (!spare_.empty())
    spare_.erase(std::prev(spare_.end()));
  // Of a sparse plane, only the pages that get records take memory.
  const std::size_t bytes = cells * sizeof(record);
  std::unique_ptr<record[], freer> plane(is_dense ? allocate_dense<record>(cells).release()
                                                  : static_cast<record*>(std::calloc(bytes, 1)));
  if (plane == nullptr)
    throw error(HCAMP_OUT_OF_MEMORY, "cannot allocate ", bytes,
                " bytes to check a kernel for races. Check it with less data.");
  if (is_dense)
    std::memset(plane.get(), 0, bytes);
  return taken_.emplace(cells, std::move(plane))->second.get();
}

record* shadow::lend_records() {
  constexpr std::size_t step = 4096;
  const std::size_t margin = ((highest_ - lowest_) / 4 / step + 1) * step;
  lowest_ -= std::min(lowest_, margin);
  highest_ = std::min(bytes_, highest_ + margin);
  return first_;
}

void shadow::fit_cells_to(std::size_t offset_and_size) {
  const unsigned old_shift = shift_;
  shift_ = std::countr_zero(offset_and_size | cell_bytes());
  const auto divide = [&](record*& plane) {
    const record* const old = std::exchange(plane, new_plane(&plane == &first_));
    for (std::size_t cell = lowest() >> shift_; cell < highest() >> shift_; ++cell)
      if (const record whole = old[cell >> (old_shift - shift_)]; counts(whole))
        plane[cell] = whole;
  };
  divide(first_);
  for (record*& plane : others_)
    if (plane != nullptr)
      divide(plane);
}

} // namespace hcamp::detail::checker
