#include "devices/verdict.h"

#include "process/deferred_errors.h"
#include "process/shared_state.h"
#include "support/error.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

namespace hcamp::detail {
namespace {

/// Bounds the memory of a program whose launches keep failing while it never waits.
constexpr std::size_t most_untold = 1024;

/// The failures that their launchers have not been told of, oldest first.
struct untold_failures final : life_cycle {
  void print_failures() noexcept override { print_unreported(verdict::throw_any); }

  std::mutex mutex;
  std::vector<std::shared_ptr<verdict>> list;
};

std::atomic<bool> has_untold_failure = false;

/// Unlike a thread's id, never used again.
std::uint64_t own_thread_number() {
  static std::atomic<std::uint64_t> threads_seen = 0;
  static thread_local const std::uint64_t number = ++threads_seen;
  return number;
}

} // namespace

verdict::verdict(const void* queue, bool is_everybodys_queue)
    : launcher_(own_thread_number()), is_everybodys_queue_(is_everybodys_queue), queue_(queue) {}

void verdict::fail(std::exception_ptr failure) noexcept {
  auto& untold = shared<untold_failures>();
  const std::lock_guard lock(untold.mutex);
  failure_ = std::move(failure);
  has_failed_ = true;
  if (untold.list.size() == most_untold)
    untold.list.erase(untold.list.begin());
  ignoring_errors([&] { untold.list.push_back(shared_from_this()); });
  has_untold_failure = true;
}

/// One exception stands for all the failures that are due.
template <typename Predicate> void verdict::throw_first(Predicate is_due) {
  if (!has_untold_failure.load(std::memory_order_acquire))
    return;
  auto& untold = shared<untold_failures>();
  const std::lock_guard lock(untold.mutex);
  std::exception_ptr first;
  for (const std::shared_ptr<verdict>& launch : untold.list)
    if (is_due(*launch) && !first)
      first = launch->failure_;
  std::erase_if(untold.list, [](const auto& launch) { return launch->has_told_launcher_; });
  has_untold_failure = !untold.list.empty();
  if (first)
    std::rethrow_exception(first);
}

void verdict::throw_if_failed() {
  if (!has_failed_)
    return;
  throw_first([this](verdict& launch) { return launch.has_told_launcher_ = &launch == this; });
  std::rethrow_exception(failure_);
}

void verdict::throw_any_about(const void* subject) {
  throw_first([subject](verdict& launch) {
    const bool is_its_queue = subject != nullptr && launch.queue_ == subject;
    const bool is_its_data = std::ranges::count(launch.written_, subject) != 0;
    if (launch.launcher_ == own_thread_number())
      return launch.has_told_launcher_ = is_its_queue || is_its_data || !launch.has_future_;
    return (is_its_data || (is_its_queue && !launch.is_everybodys_queue_)) &&
           !std::exchange(launch.has_told_another_, true);
  });
}

void verdict::throw_any() {
  throw_first([](verdict& launch) {
    launch.has_told_launcher_ = true;
    return !launch.has_told_another_;
  });
}

void verdict::forget(const void* subject) noexcept {
  throw_first([subject](verdict& launch) {
    if (launch.queue_ == subject)
      launch.queue_ = nullptr;
    auto& written = launch.written_;
    written.erase(std::remove(written.begin(), written.end(), subject), written.end());
    return false;
  });
}

} // namespace hcamp::detail
