#include "devices/ticks.h"

#include "devices/device.h"

namespace hcamp::detail {
namespace {

std::atomic<bool> is_timing_wanted = false;

} // namespace

void start_timing_work() noexcept { is_timing_wanted = true; }

bool is_timing_work() noexcept { return is_timing_wanted.load(std::memory_order_relaxed); }

backend::interval work_timing::read() {
  const std::lock_guard lock(mutex_);
  if (watch_) {
    reading_ = watch_->read();
    watch_ = nullptr;
  }
  return reading_;
}

backend::interval ticks_of(const milestone& work) {
  work.wait();
  return work.timing && !work.queue->device().is_retired() ? work.timing->read()
                                                           : backend::interval();
}

} // namespace hcamp::detail
