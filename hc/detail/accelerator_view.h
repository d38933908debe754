/// \file
/// hc::accelerator_view.
#pragma once

#include <hcamp/core/detail/basic_accelerator_view.h>
#include <hcamp/hc/completion_future.h>
#include <hcamp/hc/enums.h>

#include <cstddef>
#include <initializer_list>

namespace hc {

class accelerator;

/// A queue on an accelerator. Its work runs in the order of submission; copies name the same queue.
class accelerator_view : public hcamp::detail::basic_accelerator_view<accelerator_view, accelerator,
                                                                      completion_future> {
public:
  hc::execute_order get_execute_order() const {
    return static_cast<hc::execute_order>(info().execute_order);
  }

  /// In bytes, for tile_static variables and dynamic group memory together.
  std::size_t get_max_tile_static_size() const {
    return hcamp_device_get_info(info().device)->max_tile_bytes;
  }

  /// Returns when all work submitted so far has finished, and throws if any of it has failed.
  void wait(hcWaitMode = hcWaitModeBlocked) const { basic_accelerator_view::wait(); }

  /// Gives a future that is ready when all work submitted so far has finished.
  completion_future create_marker(memory_scope = system_scope) const {
    return basic_accelerator_view::create_marker();
  }

  /// A marker that also follows the given futures, and so puts later work on this view behind work
  /// on others. The calling thread does the waiting for them.
  template <class Iterator>
  completion_future create_blocking_marker(Iterator first, Iterator last,
                                           memory_scope scope) const {
    for (; first != last; ++first)
      first->wait();
    return create_marker(scope);
  }

  completion_future create_blocking_marker(std::initializer_list<completion_future> futures,
                                           memory_scope scope = system_scope) const {
    return create_blocking_marker(futures.begin(), futures.end(), scope);
  }

  completion_future create_blocking_marker(const completion_future& future,
                                           memory_scope scope = system_scope) const {
    return create_blocking_marker(&future, &future + 1, scope);
  }

  /// Copies behind the work already on this view, and waits. Either side may be host memory or
  /// memory from am_alloc.
  void copy(const void* from, void* to, std::size_t bytes) const {
    hcamp::detail::throw_if_failed(hcamp_memory_copy(queue_.get(), from, to, bytes, nullptr));
  }

  /// As copy. Both sides must stay valid, and untouched by the host, until the future is ready.
  completion_future copy_async(const void* from, void* to, std::size_t bytes) const {
    hcamp::detail::event_handle event;
    hcamp::detail::throw_if_failed(
        hcamp_memory_copy(queue_.get(), from, to, bytes, event.receiver()));
    return hcamp::detail::internals::make<completion_future>(event);
  }

private:
  friend hcamp::detail::internals;

  accelerator_view(hcamp::detail::internal, const hcamp::detail::queue_handle& queue)
      : basic_accelerator_view(queue) {}
};

} // namespace hc
