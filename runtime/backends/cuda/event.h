/// \file
/// A CUDA event that is destroyed with its owner, which the driver allows even while it is queued.
#pragma once

#include "backends/cuda/context.h"

namespace hcamp::detail::cuda {

/// The context must be current, except for the destructor.
class event {
public:
  event(context& gpu, unsigned flags) : gpu_(gpu) {
    gpu.check(driver().create_event(&handle_, flags), "create an event");
  }
  event(const event&) = delete;
  event& operator=(const event&) = delete;
  ~event() { driver().destroy_event(handle_); }

  event_handle handle() const { return handle_; }
  void record(stream_handle stream) const {
    gpu_.check(driver().record_event(handle_, stream), "record an event");
  }

  /// Both events have happened.
  std::uint64_t nanoseconds_since(const event& earlier) const {
    float milliseconds = 0;
    gpu_.check(driver().elapsed_milliseconds(&milliseconds, earlier.handle_, handle_),
               "read the GPU's clock");
    return milliseconds > 0 ? static_cast<std::uint64_t>(double{milliseconds} * 1e6) : 0;
  }

private:
  context& gpu_;
  event_handle handle_ = nullptr;
};

} // namespace hcamp::detail::cuda
