/// \file
/// What completion_future is in both dialects.
#pragma once

#include <hcamp/core/detail/callbacks.h>

#include <chrono>
#include <future>
#include <memory>

namespace hcamp {
namespace detail {

/// A future that is not valid() stands for no work at all, so it is always ready.
class basic_future {
public:
  bool valid() const noexcept { return event_.get() != nullptr; }

  /// Returns when the work has finished, and throws if it has failed.
  void wait() const {
    if (valid())
      throw_if_failed(hcamp_event_wait(event_.get()));
  }

  void get() const { wait(); }

  /// Work that has failed is ready too; get() then throws.
  template <class Rep, class Period>
  std::future_status wait_for(const std::chrono::duration<Rep, Period>& time) const {
    // Through double, because the likes of hours::max() overflow an integer count.
    const double wanted = std::chrono::duration<double, std::nano>(time).count();
    const double longest = 1e18;
    const double nanoseconds = wanted < 0 ? 0 : (wanted > longest ? longest : wanted);
    return finishes_within(static_cast<std::int64_t>(nanoseconds)) ? std::future_status::ready
                                                                   : std::future_status::timeout;
  }

  template <class Clock, class Duration>
  std::future_status wait_until(const std::chrono::time_point<Clock, Duration>& time) const {
    using seconds = std::chrono::duration<double>;
    return wait_for(seconds(time.time_since_epoch()) - seconds(Clock::now().time_since_epoch()));
  }

  /// Calls a copy of `callback` on another thread once the work has finished or failed, whether
  /// or not this future still exists. An exception that leaves the callback becomes a
  /// runtime_exception at the next wait.
  template <class Callback> void then(const Callback& callback) const {
    detail::call_after(valid() ? event_ : finished_event(), callback);
  }

  /// A template, so that only programs which call it pay for compiling a promise.
  template <class Void = void> operator std::shared_future<void>() const {
    if (!valid())
      return {};
    const auto outcome = std::make_shared<std::promise<Void>>();
    const std::shared_future<void> future = outcome->get_future().share();
    const basic_future work = *this;
    const auto report = [work, outcome] {
      try {
        work.wait();
        outcome->set_value();
      } catch (...) {
        outcome->set_exception(std::current_exception());
      }
    };
    if (finishes_within(0))
      report();
    else
      then(report);
    return future;
  }

protected:
  basic_future() = default;
  explicit basic_future(event_handle event) : event_(std::move(event)) {}

  hcamp_event* event() const { return event_.get(); }

private:
  bool finishes_within(std::int64_t nanoseconds) const {
    return !valid() || hcamp_event_wait_for(event_.get(), nanoseconds) != 0;
  }

  event_handle event_;
};

} // namespace detail
} // namespace hcamp
