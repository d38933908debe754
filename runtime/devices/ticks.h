/// \file
/// When a piece of work began and ended.
#pragma once

#include "devices/milestone.h"

#include <mutex>

namespace hcamp::detail {

/// Timing costs as much as a launch, so it is off until the program turns out to ask for ticks.
void start_timing_work() noexcept;
bool is_timing_work() noexcept;

class work_timing {
public:
  /// Brackets what `submit` puts on the queue.
  template <typename Submit> backend::ticket measure(backend::queue& queue, Submit& submit) {
    watch_ = queue.make_stopwatch();
    watch_->start();
    submit(queue);
    return watch_->stop();
  }

  /// The work has succeeded. Gives the same answer every time.
  backend::interval read();

private:
  std::mutex mutex_;
  std::unique_ptr<backend::stopwatch> watch_;
  backend::interval reading_;
};

/// Waits for the work. Zeros if it was not timed.
backend::interval ticks_of(const milestone& work);

} // namespace hcamp::detail
