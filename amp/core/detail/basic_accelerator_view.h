/// \file
/// What accelerator_view is in both dialects.
#pragma once

#include <hcamp/core/detail/enums.h>
#include <hcamp/core/detail/handle.h>
#include <hcamp/core/detail/internals.h>

namespace hcamp {
namespace detail {

template <class Self, class Accelerator, class Future> class basic_accelerator_view {
public:
  // With no move operations, a view that was moved from still names its queue.
  basic_accelerator_view(const basic_accelerator_view&) = default;
  basic_accelerator_view& operator=(const basic_accelerator_view&) = default;

  Accelerator get_accelerator() const { return internals::make<Accelerator>(info().device); }
  hcamp::queuing_mode get_queuing_mode() const {
    return static_cast<hcamp::queuing_mode>(info().queuing_mode);
  }
  unsigned get_version() const { return get_accelerator().get_version(); }
  bool get_is_debug() const { return get_accelerator().get_is_debug(); }
  bool get_is_auto_selection() const { return info().is_auto_selection != 0; }

  __declspec(property(get = get_accelerator)) Accelerator accelerator;
  __declspec(property(get = get_queuing_mode)) hcamp::queuing_mode queuing_mode;
  __declspec(property(get = get_version)) unsigned version;
  __declspec(property(get = get_is_debug)) bool is_debug;
  __declspec(property(get = get_is_auto_selection)) bool is_auto_selection;

  /// Returns when all work submitted so far has finished, and throws if any of it has failed.
  void wait() const { throw_if_failed(hcamp_queue_wait(queue_.get())); }

  /// Hands the device any launches that were gathered, as the runtime soon would by itself.
  void flush() const { throw_if_failed(hcamp_queue_flush(queue_.get())); }

  /// Gives a future that is ready when all work submitted so far has finished.
  Future create_marker() const {
    event_handle event;
    throw_if_failed(hcamp_queue_mark(queue_.get(), event.receiver()));
    return internals::make<Future>(event);
  }

  friend bool operator==(const Self& a, const Self& b) {
    return hcamp_queue_equal(internals::queue(a), internals::queue(b)) != 0;
  }
  friend bool operator!=(const Self& a, const Self& b) { return !(a == b); }

private:
  friend Self;
  friend internals;

  explicit basic_accelerator_view(queue_handle queue) : queue_(std::move(queue)) {}
  ~basic_accelerator_view() = default;

  const hcamp_queue_info& info() const { return *hcamp_queue_get_info(queue_.get()); }

  queue_handle queue_;
};

} // namespace detail
} // namespace hcamp
