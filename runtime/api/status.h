/// \file
/// Where exceptions become status codes.
#pragma once

#include "error.h"
#include "fork.h"
#include "queue.h"
#include "trace/purpose.h"

namespace hcamp::detail {

/// Saves the message of the exception being handled for hcamp_last_error.
hcamp_status status_of_current_exception() noexcept;

template <typename Action> hcamp_status guarded(Action&& action) noexcept {
  const fork_guard inside;
  try {
    require_not_stranded();
    action();
    return HCAMP_OK;
  } catch (...) {
    return status_of_current_exception();
  }
}

/// For calls that copy or wait. A trace gives `why` as the reason.
template <typename Action> hcamp_status guarded(const char* why, Action&& action) noexcept {
  const trace::purpose cause(why);
  return guarded(action);
}

/// For calls that have no status to give.
template <typename Action> void guarded_quietly(Action&& action) noexcept {
  const fork_guard inside;
  if (!is_stranded())
    deferring_errors(action);
}

inline hcamp_event* make_event(milestone when) {
  return boost::intrusive_ptr(new hcamp_event(std::move(when))).detach();
}

/// Hands the caller an event if it asked for one, and otherwise waits.
inline void deliver(milestone done, hcamp_event** event) {
  if (event != nullptr) {
    *event = make_event(std::move(done));
    return;
  }
  done.wait();
  throw_deferred_error();
}

} // namespace hcamp::detail
