/// \file
/// hc::accelerator_view.
#pragma once

#include <hcamp/core/detail/basic_accelerator_view.h>
#include <hcamp/hc/completion_future.h>
#include <hcamp/hc/enums.h>
#include <hcamp/hc/hsa_interop.h>
#include <hcamp/hc/raw_copies.h>

#include <cstddef>
#include <initializer_list>
#include <vector>

namespace hc {

class accelerator;

/// A queue on an accelerator. Its work runs in the order of submission; copies name the same queue.
class accelerator_view : public hcamp::detail::basic_accelerator_view<accelerator_view, accelerator,
                                                                      completion_future>,
                         public hcamp::detail::raw_copies<accelerator_view>,
                         public hcamp::detail::hsa_interop<accelerator_view> {
public:
  hc::execute_order get_execute_order() const {
    return static_cast<hc::execute_order>(info().execute_order);
  }

  queue_priority get_queue_priority() const { return static_cast<queue_priority>(info().priority); }

  /// As accelerator::is_hsa_accelerator.
  bool is_hsa_accelerator() const { return hcamp::detail::is_compute_device(info().device); }

  /// The pieces of work that have not finished. It may count too many, but is 0 for an idle view.
  int get_pending_async_ops() const {
    std::size_t count = 0;
    hcamp::detail::throw_if_failed(hcamp_queue_unfinished(queue_.get(), &count));
    return static_cast<int>(count);
  }
  bool get_is_empty() const { return get_pending_async_ops() == 0; }

  /// Keeps the view's kernels to the compute units that are true in the mask. Only an "hsa:"
  /// accelerator can do that; the others give false unless the mask allows every unit.
  bool set_cu_mask(const std::vector<bool>& mask) const {
    const std::size_t units = hcamp_device_get_info(info().device)->compute_units;
    std::vector<std::uint32_t> words((units + 31) / 32);
    std::size_t allowed = 0;
    for (std::size_t unit = 0; unit < units && unit < mask.size(); ++unit)
      if (mask[unit]) {
        words[unit / 32] |= 1U << unit % 32;
        ++allowed;
      }
    if (allowed == 0)
      return false;
    const hcamp_status status = hcamp_hsa_mask_units(queue_.get(), words.data(), words.size());
    return status == HCAMP_OK || (status == HCAMP_UNSUPPORTED && allowed == units);
  }

  /// The hsa_queue_t*, to which the view adds nothing until release_locked_hsa_queue().
  void* acquire_locked_hsa_queue() const {
    void* native = nullptr;
    hcamp::detail::throw_if_failed(hcamp_hsa_lock_queue(queue_.get(), &native));
    return native;
  }
  void release_locked_hsa_queue() const {
    hcamp::detail::throw_if_failed(hcamp_hsa_unlock_queue(queue_.get()));
  }
  void* get_hsa_queue() const {
    void* const native = acquire_locked_hsa_queue();
    release_locked_hsa_queue();
    return native;
  }

  /// Submits a copy of an hsa_kernel_dispatch_packet_t, with a copy of the kernel's arguments.
  void dispatch_hsa_kernel(const void* packet, const void* arguments, std::size_t argument_bytes,
                           completion_future* future = nullptr, const char* name = nullptr) const {
    hcamp::detail::event_handle event;
    hcamp::detail::throw_if_failed(hcamp_hsa_dispatch(queue_.get(), packet, arguments,
                                                      argument_bytes, name, event.receiver()));
    if (future != nullptr)
      *future = hcamp::detail::internals::make<completion_future>(event);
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
  /// on others. It does not block the caller, and fails if any of the futures does.
  template <class Iterator>
  completion_future create_blocking_marker(Iterator first, Iterator last, memory_scope) const {
    const std::vector<completion_future> futures(first, last);
    std::vector<hcamp_event*> events;
    for (const completion_future& future : futures)
      if (future.valid())
        events.push_back(future.event());
    return follow(events.data(), events.size());
  }

  completion_future create_blocking_marker(std::initializer_list<completion_future> futures,
                                           memory_scope scope = system_scope) const {
    return create_blocking_marker(futures.begin(), futures.end(), scope);
  }

  completion_future create_blocking_marker(const completion_future& future,
                                           memory_scope = system_scope) const {
    hcamp_event* const event = future.event();
    return follow(&event, future.valid() ? 1 : 0);
  }

private:
  friend hcamp::detail::internals;
  friend hsa_interop;

  completion_future follow(hcamp_event* const* events, std::size_t count) const {
    hcamp::detail::event_handle marker;
    hcamp::detail::throw_if_failed(
        hcamp_queue_follow(queue_.get(), events, count, marker.receiver()));
    return hcamp::detail::internals::make<completion_future>(marker);
  }

  hcamp_device* own_device() const { return info().device; }

  accelerator_view(hcamp::detail::internal, const hcamp::detail::queue_handle& queue)
      : basic_accelerator_view(queue) {}
};

} // namespace hc
