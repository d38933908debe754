/// \file
/// Why the calling thread is in the runtime, which explains the copies and waits that follow.
#pragma once

#include "trace/recorder.h"

#include <utility>

namespace hcamp::detail::trace {

/// Holds for its thread while it exists, unless a newer one does. Does nothing without a trace.
class purpose {
public:
  /// `capture` is the view of `kernel` that is being made ready for it.
  explicit purpose(const char* why, const hcamp_kernel* launched = nullptr,
                   const hcamp_capture* captured = nullptr) noexcept
      : reason(why), kernel(launched), capture(captured), is_active_(is_on()) {
    if (is_active_)
      outer_ = std::exchange(current_, this);
  }
  purpose(const purpose&) = delete;
  purpose& operator=(const purpose&) = delete;
  ~purpose() {
    if (is_active_)
      current_ = outer_;
  }

  /// Null without a trace.
  static purpose* current() noexcept { return is_on() ? current_ : nullptr; }

  std::string subject() const {
    if (view != nullptr)
      return *view;
    return kernel != nullptr ? std::string("the kernel at ") + kernel->location : "";
  }

  const char* const reason;
  const hcamp_kernel* const kernel;
  const hcamp_capture* const capture;
  const std::string* view = nullptr; ///< The name of the view at hand, once one is known.
  bool has_waited = false;
  bool shows_waits = true; ///< The runtime's own threads get no track.

private:
  static inline thread_local purpose* current_ = nullptr;

  const bool is_active_;
  purpose* outer_ = nullptr;
};

/// Puts its own lifetime on the calling thread's track, as a wait for the accelerator.
class timed_wait {
public:
  /// A call's first wait shows even if it has nothing to wait for, unless the call is a launch.
  template <typename Predicate>
  timed_wait(const char* accelerator, Predicate has_finished) : accelerator_(accelerator) {
    purpose* const cause = purpose::current();
    if (cause == nullptr || !cause->shows_waits ||
        ((cause->has_waited || cause->kernel != nullptr) && has_finished()))
      return;
    cause_ = cause;
    begin_ = backend::now();
  }
  /// For a call that seldom blocks. It shows only if it takes long enough to have done so.
  explicit timed_wait(const char* accelerator) : timed_wait(accelerator, [] { return false; }) {
    least_nanoseconds_ = 50'000;
  }
  timed_wait(const timed_wait&) = delete;
  timed_wait& operator=(const timed_wait&) = delete;
  ~timed_wait() {
    if (cause_ != nullptr)
      record();
  }

private:
  void record() noexcept;

  const char* accelerator_;
  purpose* cause_ = nullptr;
  std::uint64_t begin_ = 0;
  std::uint64_t least_nanoseconds_ = 0;
};

} // namespace hcamp::detail::trace
