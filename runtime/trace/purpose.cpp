#include "trace/purpose.h"

#include "support/error.h"

namespace hcamp::detail::trace {

void timed_wait::record() noexcept {
  const backend::interval time{begin_, backend::now()};
  if (time.end - time.begin < least_nanoseconds_)
    return;
  cause_->has_waited = true;
  ignoring_errors([&] {
    record_on_thread({.what = event::kind::wait,
                      .name = "wait",
                      .accelerator = accelerator_,
                      .reason = cause_->reason,
                      .subject = cause_->subject(),
                      .time = time});
  });
}

} // namespace hcamp::detail::trace
