#include "devices/spare_blocks.h"

#include "devices/device.h"

#include <algorithm>

namespace hcamp::detail {

bool spare_blocks::keep(const spare& ended) {
  constexpr std::size_t most_blocks = 64;
  const hcamp_device& device = owner_.device();
  if (!device.is_gpu() || ended.last_use <= awaited_ || untracked_ > awaited_)
    return false;
  const std::lock_guard lock(mutex_);
  if (kept_.size() == most_blocks ||
      kept_bytes_ + ended.block.bytes > device.info().memory_bytes / 16)
    return false;
  kept_.push_back(ended);
  kept_bytes_ += ended.block.bytes;
  return true;
}

std::optional<spare_blocks::spare> spare_blocks::take(std::size_t bytes) {
  if (kept_bytes_ == 0)
    return std::nullopt;
  const std::lock_guard lock(mutex_);
  const auto fit = std::ranges::find_if(kept_, [&](const spare& each) {
    return bytes <= each.block.bytes && each.block.bytes - bytes <= bytes / 8;
  });
  if (fit == kept_.end())
    return std::nullopt;
  const spare taken = *fit;
  kept_.erase(fit);
  kept_bytes_ -= taken.block.bytes;
  return taken;
}

void spare_blocks::release(backend::ticket finished) noexcept {
  awaited_.raise_to(finished);
  if (kept_bytes_ == 0)
    return;
  const std::lock_guard lock(mutex_);
  std::erase_if(kept_, [&](const spare& each) {
    if (each.last_use > finished)
      return false;
    owner_.device().deallocate(each.block.memory);
    kept_bytes_ -= each.block.bytes;
    return true;
  });
}

bool spare_blocks::await_all() {
  std::unique_lock lock(mutex_);
  if (kept_.empty())
    return false;
  const milestone last{&owner_, std::ranges::max(kept_, {}, &spare::last_use).last_use};
  lock.unlock();
  last.wait();
  return true;
}

} // namespace hcamp::detail
