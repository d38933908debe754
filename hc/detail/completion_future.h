/// \file
/// hc::completion_future.
#pragma once

#include <hcamp/core/detail/basic_future.h>
#include <hcamp/core/detail/internals.h>
#include <hcamp/hc/enums.h>

namespace hc {

/// The end of a launch or an asynchronous copy, or a marker. Destroying it neither waits nor
/// cancels.
class completion_future : public hcamp::detail::basic_future {
public:
  completion_future() = default;

  /// Returns when the work has finished, and throws if it has failed.
  void wait(hcWaitMode = hcWaitModeBlocked) const { basic_future::wait(); }

  /// Whether wait() would return, or throw, at once.
  bool is_ready() const { return wait_for(std::chrono::seconds(0)) == std::future_status::ready; }

private:
  friend hcamp::detail::internals;

  completion_future(hcamp::detail::internal, const hcamp::detail::event_handle& event)
      : basic_future(event) {}
};

} // namespace hc
