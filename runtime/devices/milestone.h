/// \file
/// Points in a queue's stream of work.
#pragma once

#include "backends/backend.h"
#include "support/counted.h"

#include <hcamp/runtime.h>

#include <chrono>
#include <exception>

namespace hcamp::detail {

using queue_ref = boost::intrusive_ptr<hcamp_queue>;

struct held_work;
class verdict;
class work_timing;

/// The moment at which one piece of work, and all before it on its queue, has finished.
struct milestone {
  queue_ref queue; ///< Null for a moment that has passed.
  backend::ticket ticket = 0;
  /// Set if the work went into the queue's backlog, where it gets its ticket later.
  std::shared_ptr<held_work> held = nullptr;
  std::shared_ptr<work_timing> timing = nullptr;
  /// Set for a launch that can fail by itself. Only the program's own waits look at it.
  std::shared_ptr<verdict> judgement = nullptr;

  /// Throws if the work has failed.
  void wait() const;
  /// Waits, and gives the failure if there is one.
  std::exception_ptr outcome() const noexcept;
  /// Work that has failed counts as finished.
  bool wait_for(std::chrono::nanoseconds limit) const noexcept;
  /// Does not wait.
  bool has_succeeded() const noexcept;
  /// Waits until the back end has been given the work.
  backend::ticket final_ticket() const;
  /// Becomes the later of two moments on one queue.
  void extend_to(const milestone& other);

private:
  void finish() const;
  bool has_finished() const;
};

} // namespace hcamp::detail
