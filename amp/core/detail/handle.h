/// \file
/// Owning references to the runtime's queues and events.
#pragma once

#include <hcamp/core/detail/exceptions.h>
#include <hcamp/runtime.h>

#include <utility>

namespace hcamp {
namespace detail {

template <class T, void (*Retain)(T*), void (*Release)(T*)> class counted_handle {
public:
  counted_handle() = default;
  counted_handle(const counted_handle& other) noexcept : pointer_(other.pointer_) {
    if (pointer_ != nullptr)
      Retain(pointer_);
  }
  counted_handle(counted_handle&& other) noexcept { std::swap(pointer_, other.pointer_); }
  counted_handle& operator=(counted_handle other) noexcept {
    std::swap(pointer_, other.pointer_);
    return *this;
  }
  ~counted_handle() {
    if (pointer_ != nullptr)
      Release(pointer_);
  }

  T* get() const noexcept { return pointer_; }
  /// Where a runtime function puts the reference that it gives. The handle must be empty.
  T** receiver() noexcept { return &pointer_; }

private:
  T* pointer_ = nullptr;
};

using queue_handle = counted_handle<hcamp_queue, hcamp_queue_retain, hcamp_queue_release>;
using event_handle = counted_handle<hcamp_event, hcamp_event_retain, hcamp_event_release>;

inline event_handle finished_event() {
  event_handle event;
  throw_if_failed(hcamp_event_create_finished(event.receiver()));
  return event;
}

} // namespace detail
} // namespace hcamp
