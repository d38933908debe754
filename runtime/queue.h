/// \file
/// The ordered queue behind an accelerator_view, and points in its stream of work.
#pragma once

#include "backends/backend.h"
#include "counted.h"

#include <hcamp/runtime.h>

#include <chrono>
#include <deque>
#include <functional>
#include <mutex>

namespace hcamp::detail {

using queue_ref = boost::intrusive_ptr<hcamp_queue>;

/// The moment at which one piece of work, and all before it on its queue, has finished.
struct milestone {
  queue_ref queue; ///< Null for a moment that has passed.
  backend::ticket ticket = 0;

  void wait() const;
  /// Work that has failed counts as finished.
  bool wait_for(std::chrono::nanoseconds limit) const noexcept;
  /// Runs the callback on another thread. One queue's callbacks run in the order of these calls.
  void then(std::function<void()> callback) const;
};

/// Waits until every callback given to then() has returned.
void finish_callbacks();

} // namespace hcamp::detail

struct hcamp_queue : hcamp::detail::counted<hcamp_queue> {
public:
  static hcamp::detail::queue_ref create(const hcamp_queue_info& info);
  hcamp_queue(const hcamp_queue&) = delete;
  hcamp_queue& operator=(const hcamp_queue&) = delete;
  ~hcamp_queue();

  const hcamp_queue_info& info() const { return info_; }
  hcamp_device& device() const { return *info_.device; }
  /// This queue or, once its device has retired, the one that stands in for it.
  hcamp::detail::queue_ref working_queue();

  hcamp::detail::milestone launch(hcamp::detail::backend::kernel& code,
                                  std::span<std::byte> arguments, std::size_t grid_offset);
  hcamp::detail::milestone copy(std::span<const hcamp::detail::backend::transfer> transfers);
  hcamp::detail::milestone mark();
  void wait();

private:
  friend hcamp::detail::milestone;

  struct pending_callback {
    hcamp::detail::backend::ticket after;
    std::function<void()> run;
  };

  explicit hcamp_queue(const hcamp_queue_info& info) : info_(info) {}

  hcamp::detail::backend::queue& started();
  void run_callbacks();

  hcamp_queue_info info_;
  /// Made on first use, so that naming a GPU's view does not start the GPU.
  std::atomic<hcamp::detail::backend::queue*> backend_ = nullptr;
  std::mutex mutex_;
  std::deque<pending_callback> callbacks_; ///< A thread serves these whenever there are any.
};

struct hcamp_event : hcamp::detail::counted<hcamp_event> {
  explicit hcamp_event(hcamp::detail::milestone moment) : when(std::move(moment)) {}

  hcamp::detail::milestone when;
};
