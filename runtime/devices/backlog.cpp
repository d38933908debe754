#include "devices/backlog.h"

#include "devices/device.h"
#include "process/fork.h"
#include "support/error.h"
#include "support/float_mode.h"
#include "support/threads.h"

#include <utility>

namespace hcamp::detail {
namespace {

/// Beyond this much, a program that never waits is slowed to the pace at which work leaves, which
/// bounds its memory. Work that does not move may be waiting for that very program.
constexpr std::size_t most_held = std::size_t{1} << 17;
constexpr std::chrono::milliseconds longest_delay{10};

} // namespace

std::shared_ptr<held_work> backlog::add(held_work::kind what,
                                        std::function<backend::ticket()> run) {
  const std::shared_ptr<held_work> work(new held_work{.what = what, .run = std::move(run)});
  std::unique_lock lock(mutex_);
  if (waiting_.size() >= most_held && !is_stalled_) {
    const std::uint64_t first = waiting_.front()->position;
    is_stalled_ = !has_moved_.wait_for(lock, longest_delay, [&] {
      return waiting_.empty() || waiting_.front()->position != first;
    });
  }
  if (fatal_work_)
    std::rethrow_exception(fatal_work_->failure);
  work->position = ++added_;
  waiting_.push_back(work);
  if (waiting_.size() == 1) {
    try {
      start_thread([this, alive = queue_ref(&owner_)]() mutable {
        const fork_guard inside(fork_guard::entry::at_once);
        const kernel_float_mode mode;
        release_all();
        alive = nullptr;
      });
    } catch (...) {
      waiting_.clear();
      throw;
    }
  }
  is_open_ = false;
  return work;
}

void backlog::release_all() {
  std::unique_lock lock(mutex_);
  while (!waiting_.empty()) {
    const std::shared_ptr<held_work> work = waiting_.front();
    const std::exception_ptr death = fatal_work_ ? fatal_work_->failure : nullptr;
    lock.unlock();
    release(*work, death);
    lock.lock();
    if (work->failure && (death || work->what == held_work::kind::submission)) {
      fatal_work_ = work;
    } else if (work->failure) {
      failed_task_ = work;
      has_failed_task_ = true;
    }
    waiting_.pop_front();
    is_open_ = waiting_.empty() && !fatal_work_;
    work->is_released = true;
    work->is_released.notify_all();
    is_stalled_ = false;
    has_moved_.notify_all();
  }
}

void backlog::release(held_work& work, const std::exception_ptr& death) {
  work.failure = death;
  try {
    work.ticket = owner_.started().last_submitted();
    if (!death)
      work.ticket = work.run();
  } catch (const std::exception& cause) {
    work.failure =
        work.what == held_work::kind::host_task
            ? std::current_exception()
            : std::make_exception_ptr(
                  error(HCAMP_DEVICE_LOST, "an accelerator_view of \"", owner_.device().info().path,
                        "\" is dead, because work behind a blocking marker could not start: ",
                        cause.what(), " Create another view."));
  }
  work.run = nullptr;
}

std::shared_ptr<held_work> backlog::last() {
  if (is_open())
    return nullptr;
  const std::lock_guard lock(mutex_);
  return waiting_.empty() ? fatal_work_ : waiting_.back();
}

std::size_t backlog::size() {
  const std::lock_guard lock(mutex_);
  return waiting_.size();
}

void backlog::report_failure() {
  if (!has_failed_task_.load(std::memory_order_acquire))
    return;
  const std::lock_guard lock(mutex_);
  has_failed_task_ = false;
  if (const auto task = std::exchange(failed_task_, nullptr); task && !task->is_reported)
    std::rethrow_exception(task->failure);
}

} // namespace hcamp::detail
