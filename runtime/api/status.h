/// \file
/// Where exceptions become status codes.
#pragma once

#include "devices/queue.h"
#include "process/deferred_errors.h"
#include "process/fork.h"
#include "process/interruption.h"
#include "support/error.h"
#include "support/float_mode.h"
#include "trace/purpose.h"

#include <optional>

namespace hcamp::detail {

/// Saves the message of the exception being handled for hcamp_last_error.
hcamp_status status_of_current_exception() noexcept;

/// For a call from a signal handler that has interrupted the runtime.
hcamp_status refuse_interrupting_call() noexcept;

template <typename Action> hcamp_status status_of(Action&& action) noexcept {
  const fork_guard inside;
  try {
    require_not_stranded();
    action();
    return HCAMP_OK;
  } catch (...) {
    return status_of_current_exception();
  }
}

template <typename Action> hcamp_status guarded(Action&& action) noexcept {
  if (is_cut_off())
    return refuse_interrupting_call();
  // A kernel may run on this thread, and the runtime and the drivers do some arithmetic too.
  const kernel_float_mode mode;
  return status_of(action);
}

/// For calls that copy or wait. A trace gives `why` as the reason.
template <typename Action> hcamp_status guarded(const char* why, Action&& action) noexcept {
  const trace::purpose cause(why);
  return guarded(action);
}

/// For calls that only wait. The exit handlers and destructors that make them could not catch a
/// refusal, and the work is being abandoned.
template <typename Action> hcamp_status guarded_wait(const char* why, Action&& action) noexcept {
  if (is_cut_off())
    return HCAMP_OK;
  const trace::purpose cause(why);
  // Only a trace's arithmetic needs this. Kernels that run meanwhile set the mode themselves.
  std::optional<kernel_float_mode> mode;
  if (trace::is_on())
    mode.emplace();
  return status_of(action);
}

/// For calls that have no status to give.
template <typename Action> void guarded_quietly(Action&& action) noexcept {
  if (is_cut_off())
    return;
  const fork_guard inside;
  const kernel_float_mode mode;
  if (!is_stranded())
    deferring_errors(action);
}

/// Ends every wait of the program's. `subject` is the queue or buffer that it waited for, if any.
inline void report_failures(const void* subject) {
  verdict::throw_any_about(subject);
  throw_deferred_error();
}

inline hcamp_event* make_event(milestone when, const void* subject = nullptr) {
  return boost::intrusive_ptr(new hcamp_event(std::move(when), subject)).detach();
}

/// Hands the caller an event if it asked for one, and otherwise waits.
inline void deliver(milestone done, hcamp_event** event, const void* subject = nullptr) {
  if (event != nullptr) {
    *event = make_event(std::move(done), subject);
    return;
  }
  done.wait();
  report_failures(subject);
}

} // namespace hcamp::detail
