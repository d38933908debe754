/// \file
/// hc::parallel_for_each. Part of hc.hpp, which defines index and extent first.
#pragma once

#include <hcamp/core/detail/launch.h>
#include <hcamp/hc/accelerator_view.h>
#include <hcamp/hc/tiled_extent.h>
#include <hcamp/hc/tiled_index.h>

namespace hcamp {
namespace detail {

template <int N, class Kernel>
__attribute__((visibility("hidden"))) hc::completion_future
launch_hc(hcamp_queue* queue, const hc::extent<N>& domain, const Kernel& kernel) {
  event_handle event;
  detail::launch_kernel<hc::index<N>, N, untiled, untiled, untiled>(
      {HCAMP_DIALECT_HC, queue, internals::values(domain).at, nullptr, 0}, kernel,
      event.receiver());
  return internals::make<hc::completion_future>(event);
}

template <int N, class Kernel>
__attribute__((visibility("hidden"))) hc::completion_future
launch_hc(hcamp_queue* queue, const hc::tiled_extent<N>& domain, const Kernel& kernel) {
  event_handle event;
  detail::launch_kernel<hc::tiled_index<N>, N, tiled_at_run_time, tiled_at_run_time,
                        tiled_at_run_time>({HCAMP_DIALECT_HC, queue, internals::values(domain).at,
                                            domain.tile_dim,
                                            domain.get_dynamic_group_segment_size()},
                                           kernel, event.receiver());
  return internals::make<hc::completion_future>(event);
}

} // namespace detail
} // namespace hcamp

namespace hc {

/// Calls `kernel` with each index of `domain`, in no particular order.
///
/// Access to the kernel's views and arrays waits for it; for raw memory, wait on the future. With
/// no accelerator_view, the kernel runs where its arrays are, or else on the default accelerator.
/// A length of 0 runs nothing and gives a future that is not valid(); a negative one throws
/// invalid_compute_domain.
template <int N, class Kernel>
__attribute__((visibility("hidden"))) completion_future parallel_for_each(const extent<N>& domain,
                                                                          const Kernel& kernel) {
  return hcamp::detail::launch_hc(nullptr, domain, kernel);
}

template <int N, class Kernel>
__attribute__((visibility("hidden"))) completion_future
parallel_for_each(const accelerator_view& queue, const extent<N>& domain, const Kernel& kernel) {
  return hcamp::detail::launch_hc(hcamp::detail::internals::queue(queue), domain, kernel);
}

/// Calls `kernel` with a tiled_index. Tiles at the far edges may be cut short. Throws
/// runtime_exception if the tile is larger than the extent or has more than 1024 threads.
template <int N, class Kernel>
__attribute__((visibility("hidden"))) completion_future
parallel_for_each(const tiled_extent<N>& domain, const Kernel& kernel) {
  return hcamp::detail::launch_hc(nullptr, domain, kernel);
}

template <int N, class Kernel>
__attribute__((visibility("hidden"))) completion_future parallel_for_each(
    const accelerator_view& queue, const tiled_extent<N>& domain, const Kernel& kernel) {
  return hcamp::detail::launch_hc(hcamp::detail::internals::queue(queue), domain, kernel);
}

} // namespace hc
