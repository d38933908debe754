#include "backends/cuda/memory_pool.h"

#include "process/deferred_errors.h"
#include "support/error.h"

#include <algorithm>
#include <bit>

namespace hcamp::detail::cuda {
namespace {

/// Bounds the search for a block.
constexpr std::size_t most_kept_blocks = 256;

/// Lets similar sizes share blocks, and wastes at most an eighth or one of the GPU's pages.
std::size_t rounded_size(std::size_t bytes) {
  const std::size_t unit = std::clamp<std::size_t>(std::bit_floor(bytes) / 8, 512, 2 << 20);
  return std::max({bytes, unit, (bytes + unit - 1) / unit * unit});
}

} // namespace

std::byte* memory_pool::allocate(std::size_t bytes) {
  bytes = rounded_size(bytes);
  const std::lock_guard lock(mutex_);
  if (const auto fit = std::ranges::find(kept_, bytes, &block::bytes); fit != kept_.end()) {
    lent_by_address_.emplace(fit->memory, fit);
    lent_.splice(lent_.begin(), kept_, fit);
    kept_bytes_ -= bytes;
    return fit->memory;
  }

  const context::scope current(gpu_);
  std::byte* memory = nullptr;
  result code = driver().allocate(&memory, bytes);
  if (code == out_of_memory && !kept_.empty()) {
    while (!kept_.empty())
      release_oldest();
    code = driver().allocate(&memory, bytes);
  }
  if (code == out_of_memory)
    return nullptr;
  gpu_.check(code, "allocate memory");
  lent_by_address_.emplace(memory, lent_.insert(lent_.begin(), {memory, bytes}));
  return memory;
}

void memory_pool::deallocate(std::byte* memory) noexcept {
  deferring_errors([&] {
    const std::lock_guard lock(mutex_);
    const block_list::iterator returned = lent_by_address_.extract(memory).mapped();
    kept_bytes_ += returned->bytes;
    // A block too large to keep goes first, so that it does not push the others out.
    kept_.splice(returned->bytes > most_kept_bytes_ ? kept_.end() : kept_.begin(), lent_, returned);
    while (kept_bytes_ > most_kept_bytes_ || kept_.size() > most_kept_blocks)
      release_oldest();
  });
}

bool memory_pool::has_lent(const std::byte* address) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock)
    return false;
  const auto found = lent_by_address_.lower_bound(address);
  return found != lent_by_address_.end() && address < found->first + found->second->bytes;
}

/// Freeing fails only on a lost device, which has been reported already.
void memory_pool::release_oldest() {
  const block oldest = kept_.back();
  kept_.pop_back();
  kept_bytes_ -= oldest.bytes;
  const context::scope current(gpu_);
  driver().deallocate(oldest.memory);
}

} // namespace hcamp::detail::cuda
