/// \file
/// Where an algorithm runs: it launches kernels there, and has scratch memory there.
#pragma once

#include <hcamp/core/detail/algorithms/view.h>
#include <hcamp/core/detail/launch.h>

namespace hcamp {
namespace detail {
namespace algorithms {

template <class T> HCAMP_CPU_AMP constexpr T lesser(T a, T b) { return b < a ? b : a; }
template <class T> HCAMP_CPU_AMP constexpr T greater(T a, T b) { return a < b ? b : a; }
HCAMP_CPU_AMP constexpr int pieces_of(int count, int piece) { return (count - 1) / piece + 1; }

/// The index of an untiled kernel.
template <int N> struct point : components<N> {
  HCAMP_AMP explicit point(const int (&position)[N]) : point(position, dimensions_of<N>()) {}

private:
  template <int... D>
  HCAMP_AMP point(const int* position, dimensions<D...>) : components<N>{{position[D]...}} {}
};

/// The index of a tiled kernel. The compiler adds no steps or fences to such a kernel.
struct __attribute__((annotate("hcamp.has_all_barriers"))) member {
  HCAMP_AMP member(internal, const tile_position<1>& position)
      : tile(position.tile.at[0]), thread(position.local.at[0]) {}

  int tile;
  int thread;
};

// With these for an index, the compiler spends little time on the other kind of accelerator.

struct __attribute__((annotate("hcamp.has_all_barriers"), annotate("hcamp.for_cpus"))) cpu_member
    : member {
  using member::member;
};

struct __attribute__((annotate("hcamp.has_all_barriers"), annotate("hcamp.for_gpus"))) gpu_member
    : member {
  using member::member;
};

/// All that depends on the kind of accelerator: a tile has `Threads` threads, and each works along
/// a row of `Items` elements.
template <class Member, int Threads, int Items> struct shape {
  using member_type = Member;
  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int elements = Threads * Items;

  /// Shares out the tile's places below `count`, so that neighbouring threads get neighbours.
  template <class Visit> HCAMP_AMP static void across(const member& me, int count, Visit visit) {
    if (count >= elements) {
#pragma unroll
      for (int k = 0; k < Items; ++k)
        visit(k * Threads + me.thread);
    } else {
      for (int i = me.thread; i < count; i += Threads)
        visit(i);
    }
  }
};

/// A core is fastest along one long row.
template <int Items> using cpu_shape = shape<cpu_member, 1, Items>;
/// Rows of an odd length start in different banks of a GPU's tile memory.
template <int Threads, int Items> using gpu_shape = shape<gpu_member, Threads, Items | 1>;

class site {
public:
  explicit site(queue_handle queue)
      : queue_(std::move(queue)),
        device_(hcamp_device_get_info(hcamp_queue_get_info(queue_.get())->device)) {}

  explicit site(hcamp_queue* queue) : site(retained(queue)) {}

  /// `ref` stands in for a GPU.
  bool is_cpu() const { return device_->shares_host_memory != 0; }
  int compute_units() const { return greater(static_cast<int>(device_->compute_units), 1); }

  void wait() const { throw_if_failed(hcamp_queue_wait(queue_.get())); }

  /// Its destructor waits for the kernels that use it.
  template <class T, int N> view<T, N> scratch(const components<N>& extent) const {
    return {HCAMP_SOURCE_NEW_ARRAY, extent, nullptr, queue_.get()};
  }
  template <class T> view<T> scratch(int count) const { return scratch<T>(components<1>{{count}}); }

  // A launch in C++ AMP's manner waits for a kernel that follows a pointer, as there is no future.

  template <int N, class Kernel>
  __attribute__((visibility("hidden"))) void launch(const components<N>& extent,
                                                    const Kernel& kernel) const {
    detail::launch_kernel<point<N>, N, untiled, untiled, untiled>(
        {HCAMP_DIALECT_AMP, queue_.get(), extent.at, nullptr, 0}, kernel, nullptr);
  }

  template <class Shape, class Kernel>
  __attribute__((visibility("hidden"))) void launch_tiles(int tiles, const Kernel& kernel) const {
    const std::int32_t extent = tiles * Shape::threads;
    const std::int32_t tile = Shape::threads;
    detail::launch_kernel<typename Shape::member_type, 1, Shape::threads, 1, 1>(
        {HCAMP_DIALECT_AMP, queue_.get(), &extent, &tile, 0}, kernel, nullptr);
  }

private:
  static queue_handle retained(hcamp_queue* queue) {
    queue_handle handle;
    hcamp_queue_retain(*handle.receiver() = queue);
    return handle;
  }

  queue_handle queue_;
  const hcamp_device_info* device_;
};

} // namespace algorithms
} // namespace detail
} // namespace hcamp
