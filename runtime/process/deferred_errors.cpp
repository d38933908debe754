#include "process/deferred_errors.h"

#include "process/shared_state.h"

#include <atomic>
#include <cstdio>
#include <mutex>
#include <set>
#include <utility>

namespace hcamp::detail {
namespace {

/// Apart from the rest, so that looking allocates nothing.
std::atomic<bool> has_deferred_error = false;

struct deferred_error final : life_cycle {
  void print_failures() noexcept override { print_unreported(throw_deferred_error); }

  std::mutex mutex;
  std::exception_ptr exception;
  std::set<std::string, std::less<>> reported_losses;

  bool is_news(const std::exception_ptr& failure) const {
    try {
      std::rethrow_exception(failure);
    } catch (const std::exception& known) {
      return !reported_losses.contains(known.what());
    }
  }
};

} // namespace

void defer_current_error() noexcept {
  auto& deferred = shared<deferred_error>();
  const std::lock_guard lock(deferred.mutex);
  if (deferred.is_news(std::current_exception()) && !has_deferred_error.exchange(true))
    deferred.exception = std::current_exception();
}

void throw_deferred_error() {
  if (!has_deferred_error.load(std::memory_order_relaxed))
    return;
  auto& deferred = shared<deferred_error>();
  const std::lock_guard lock(deferred.mutex);
  if (has_deferred_error.exchange(false))
    std::rethrow_exception(std::exchange(deferred.exception, nullptr));
}

void print_unreported(void (*report)()) noexcept {
  try {
    report();
  } catch (const std::exception& unreported) {
    if (const auto* const own = dynamic_cast<const error*>(&unreported); !own || !own->is_printed)
      std::fprintf(stderr, "hcamp: %s\n", unreported.what());
  }
}

void note_reported(const error& failure) noexcept {
  if (failure.status() != HCAMP_DEVICE_LOST)
    return;
  auto& deferred = shared<deferred_error>();
  const std::lock_guard lock(deferred.mutex);
  ignoring_errors([&] { deferred.reported_losses.emplace(failure.what()); });
  if (has_deferred_error && !deferred.is_news(deferred.exception)) {
    has_deferred_error = false;
    deferred.exception = nullptr;
  }
}

} // namespace hcamp::detail
