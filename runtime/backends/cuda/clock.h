/// \file
/// Gives the times of a GPU's events on the host's clock.
#pragma once

#include "backends/backend.h"
#include "backends/cuda/event.h"

namespace hcamp::detail::cuda {

/// The driver only gives differences between events, so this is one whose time is known.
class clock_origin {
public:
  /// The context must be current. The event goes on the default stream, which hcamp leaves idle
  /// and which its streams do not hold up.
  explicit clock_origin(context& gpu) : origin_(gpu, event_with_timing) {
    origin_.record(nullptr);
    gpu.check(driver().wait_for_event(origin_.handle()), "read the GPU's clock");
    host_time_ = backend::now();
  }

  /// The two clocks drift apart, and a difference is a float.
  bool is_old() const { return backend::now() - host_time_ > 500'000'000; }
  /// The event was recorded after this was made, and has happened.
  std::uint64_t time_of(const event& later) const {
    return host_time_ + later.nanoseconds_since(origin_);
  }

private:
  event origin_;
  std::uint64_t host_time_ = 0;
};

} // namespace hcamp::detail::cuda
