/// \file
/// The traced work of one queue, from its submission until its times are known.
#pragma once

#include "trace/recorder.h"

#include <deque>
#include <mutex>

namespace hcamp::detail {
class work_timing;
}

namespace hcamp::detail::trace {

/// Both give null without a trace. A copy is explained by the calling thread's purpose.
std::shared_ptr<event> describe_kernel(const char* location, const char* accelerator);
std::shared_ptr<event> describe_copy(std::span<const backend::transfer> transfers,
                                     const char* accelerator);

/// Thread-safe.
class timeline {
public:
  explicit timeline(const char* kind) : kind_(kind) {}

  /// Tickets must come in order. If much work is in flight, this waits for some of it.
  void add(backend::queue& queue, backend::ticket work, std::shared_ptr<work_timing> timing,
           event described);
  /// Records the work up to `finished`.
  void collect(backend::ticket finished) noexcept;

private:
  struct pending_event {
    backend::ticket work;
    std::shared_ptr<work_timing> timing;
    event described;
  };

  const char* kind_;
  std::mutex mutex_;
  std::deque<pending_event> pending_;
  track track_;
};

} // namespace hcamp::detail::trace
