/// \file
/// Work that must wait for something that its back end knows nothing of.
#pragma once

#include "devices/milestone.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace hcamp::detail {

struct held_work {
  enum class kind {
    /// A launch or copy. Buffers count on it, so if it cannot be submitted the queue is dead.
    submission,
    /// Runs on the host, after all earlier work. Its failure is its own.
    host_task
  };

  kind what;
  std::function<backend::ticket()> run;
  std::uint64_t position = 0;
  /// The next two are final once this is set.
  std::atomic<bool> is_released = false;
  backend::ticket ticket = 0;
  std::exception_ptr failure = nullptr;
  std::atomic<bool> is_reported = false;
};

/// While it holds anything, all of its queue's new work joins it, and a thread hands that to the
/// back end in order. A back end's queue therefore never waits for anything that could fail to
/// come. Thread-safe.
class backlog {
public:
  explicit backlog(hcamp_queue& owner) : owner_(owner) {}

  /// Whether work may go straight to the back end.
  bool is_open() const { return is_open_.load(std::memory_order_acquire); }
  /// Throws if the queue is dead.
  std::shared_ptr<held_work> add(held_work::kind what, std::function<backend::ticket()> run);
  /// The latest work that is still held or, on a dead queue, that was.
  std::shared_ptr<held_work> last();
  std::size_t size();
  /// Throws, once, the failure of a host task that nobody has waited for.
  void report_failure();

private:
  void release_all();
  void release(held_work& work, const std::exception_ptr& death);

  hcamp_queue& owner_;
  std::atomic<bool> is_open_ = true;
  std::atomic<bool> has_failed_task_ = false;
  std::mutex mutex_;
  std::condition_variable has_moved_;
  bool is_stalled_ = false;
  std::deque<std::shared_ptr<held_work>> waiting_;
  std::uint64_t added_ = 0;
  std::shared_ptr<held_work> failed_task_;
  std::shared_ptr<held_work> fatal_work_;
};

} // namespace hcamp::detail
