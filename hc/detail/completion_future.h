/// \file
/// hc::completion_future.
#pragma once

#include <hcamp/core/detail/basic_future.h>
#include <hcamp/core/detail/internals.h>
#include <hcamp/hc/enums.h>
#include <hcamp/hc/hsa_interop.h>

#include <cstdint>

namespace hcamp {
namespace detail {

/// Timing slows launches down, so only a program that names this member, and thereby has it
/// initialised when it is loaded, gets its work timed.
template <class> struct tick_user {
  static const bool is_timed;
};

template <class T> const bool tick_user<T>::is_timed = (hcamp_ticks_enable(), true);

} // namespace detail
} // namespace hcamp

namespace hc {

class accelerator_view;

/// The present on the clock that times all work, on every accelerator.
inline std::uint64_t get_system_ticks() { return hcamp_ticks_now(); }
/// Ticks in a second.
inline std::uint64_t get_tick_frequency() { return 1000000000; }

/// The end of a launch or an asynchronous copy, or a marker. Destroying it neither waits nor
/// cancels.
class completion_future : public hcamp::detail::basic_future {
public:
  completion_future() = default;

  /// Returns when the work has finished, and throws if it has failed.
  void wait(hcWaitMode = hcWaitModeBlocked) const { basic_future::wait(); }

  /// Whether wait() would return, or throw, at once.
  bool is_ready() const { return wait_for(std::chrono::seconds(0)) == std::future_status::ready; }

  /// When the work began and ended, on the clock of get_system_ticks. Both wait for the work, and
  /// give 0 if this future stands for no launch, copy or marker.
  template <class Caller = void> std::uint64_t get_begin_tick() const {
    return ticks<Caller>().first;
  }
  template <class Caller = void> std::uint64_t get_end_tick() const {
    return ticks<Caller>().second;
  }
  std::uint64_t get_tick_frequency() const { return valid() ? hc::get_tick_frequency() : 0; }

  /// How many futures are copies of this one, itself included, and 1 more until one is waited for.
  int get_use_count() const {
    return valid() ? static_cast<int>(hcamp_event_use_count(event())) : 0;
  }

  /// An hsa_signal_t* that is 0 once the work has finished, and lives as long as any copy of this
  /// future. Throws unsupported_feature unless the work is on an "hsa:" accelerator.
  void* get_native_handle() const {
    void* signal = nullptr;
    if (valid())
      hcamp::detail::throw_if_failed(hcamp_hsa_signal(event(), &signal));
    return signal;
  }

private:
  friend accelerator_view;
  friend hcamp::detail::internals;

  completion_future(hcamp::detail::internal, const hcamp::detail::event_handle& event)
      : basic_future(event) {}

  template <class Caller> std::pair<std::uint64_t, std::uint64_t> ticks() const {
    static_cast<void>(&hcamp::detail::tick_user<Caller>::is_timed);
    std::pair<std::uint64_t, std::uint64_t> both(0, 0);
    if (valid())
      hcamp::detail::throw_if_failed(hcamp_event_ticks(event(), &both.first, &both.second));
    return both;
  }
};

} // namespace hc
