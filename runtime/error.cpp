#include "error.h"

#include <atomic>
#include <mutex>
#include <utility>

namespace hcamp::detail {
namespace {

struct deferred_error {
  std::atomic<bool> present = false;
  std::mutex mutex;
  std::exception_ptr exception;
};

} // namespace

void defer_current_error() noexcept {
  auto& deferred = immortal<deferred_error>();
  const std::lock_guard lock(deferred.mutex);
  if (!deferred.present.exchange(true))
    deferred.exception = std::current_exception();
}

void throw_deferred_error() {
  auto& deferred = immortal<deferred_error>();
  if (!deferred.present.load(std::memory_order_relaxed))
    return;
  const std::lock_guard lock(deferred.mutex);
  if (deferred.present.exchange(false))
    std::rethrow_exception(std::exchange(deferred.exception, nullptr));
}

} // namespace hcamp::detail
