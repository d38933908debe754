/// \file
/// Concurrency::parallel_for_each. Part of amp.h, which defines index and extent first.
#pragma once

#include <hcamp/amp/accelerator_view.h>
#include <hcamp/amp/tiled_extent.h>
#include <hcamp/amp/tiled_index.h>
#include <hcamp/core/detail/launch.h>

namespace hcamp {
namespace detail {

template <int N, class Kernel>
__attribute__((visibility("hidden"))) void
launch_amp(hcamp_queue* queue, const Concurrency::extent<N>& domain, const Kernel& kernel) {
  detail::launch_kernel<Concurrency::index<N>, N, untiled, untiled, untiled>(
      {HCAMP_DIALECT_AMP, queue, internals::values(domain).at, nullptr, 0}, kernel, nullptr);
}

template <int D0, int D1, int D2, class Kernel>
__attribute__((visibility("hidden"))) void
launch_amp(hcamp_queue* queue, const Concurrency::tiled_extent<D0, D1, D2>& domain,
           const Kernel& kernel) {
  using shape = tile_shape<D0, D1, D2>;
  static_assert(1.0 * shape::x * shape::y * shape::z <= int{HCAMP_MAX_TILE_THREADS},
                "a tile has at most 1024 threads");
  const components<shape::rank> sizes = shape::sizes();
  detail::launch_kernel<Concurrency::tiled_index<D0, D1, D2>, shape::rank, shape::x, shape::y,
                        shape::z>(
      {HCAMP_DIALECT_AMP, queue, internals::values(domain).at, sizes.at, 0}, kernel, nullptr);
}

} // namespace detail
} // namespace hcamp

namespace Concurrency {

/// Calls `kernel` with each index of `domain`, in no particular order.
///
/// It may return before the kernel has run; access to the kernel's views and arrays waits for it.
/// With no accelerator_view, the kernel runs where its arrays are, or else on the default
/// accelerator. Throws invalid_compute_domain unless every length is positive.
template <int N, class Kernel>
__attribute__((visibility("hidden"))) void parallel_for_each(const extent<N>& domain,
                                                             const Kernel& kernel) {
  hcamp::detail::launch_amp(nullptr, domain, kernel);
}

template <int N, class Kernel>
__attribute__((visibility("hidden"))) void
parallel_for_each(const accelerator_view& queue, const extent<N>& domain, const Kernel& kernel) {
  hcamp::detail::launch_amp(hcamp::detail::internals::queue(queue), domain, kernel);
}

/// Calls `kernel` with a tiled_index. Also throws invalid_compute_domain if the tile does not
/// divide the extent. A tile of more than 1024 threads does not compile.
template <int D0, int D1, int D2, class Kernel>
__attribute__((visibility("hidden"))) void parallel_for_each(const tiled_extent<D0, D1, D2>& domain,
                                                             const Kernel& kernel) {
  hcamp::detail::launch_amp(nullptr, domain, kernel);
}

template <int D0, int D1, int D2, class Kernel>
__attribute__((visibility("hidden"))) void parallel_for_each(const accelerator_view& queue,
                                                             const tiled_extent<D0, D1, D2>& domain,
                                                             const Kernel& kernel) {
  hcamp::detail::launch_amp(hcamp::detail::internals::queue(queue), domain, kernel);
}

// These let a call name the tile's sizes and pass a plain extent.

template <int D0, int D1, class Kernel>
__attribute__((visibility("hidden"))) void parallel_for_each(const tiled_extent<D0, D1>& domain,
                                                             const Kernel& kernel) {
  hcamp::detail::launch_amp(nullptr, domain, kernel);
}

template <int D0, int D1, class Kernel>
__attribute__((visibility("hidden"))) void parallel_for_each(const accelerator_view& queue,
                                                             const tiled_extent<D0, D1>& domain,
                                                             const Kernel& kernel) {
  hcamp::detail::launch_amp(hcamp::detail::internals::queue(queue), domain, kernel);
}

template <int D0, class Kernel>
__attribute__((visibility("hidden"))) void parallel_for_each(const tiled_extent<D0>& domain,
                                                             const Kernel& kernel) {
  hcamp::detail::launch_amp(nullptr, domain, kernel);
}

template <int D0, class Kernel>
__attribute__((visibility("hidden"))) void parallel_for_each(const accelerator_view& queue,
                                                             const tiled_extent<D0>& domain,
                                                             const Kernel& kernel) {
  hcamp::detail::launch_amp(hcamp::detail::internals::queue(queue), domain, kernel);
}

} // namespace Concurrency
