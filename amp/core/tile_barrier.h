/// \file
/// tile_barrier and the fences. Included once by each dialect, through types.h.

#include <hcamp/core/detail/internals.h>
#include <hcamp/core/detail/primitives.h>

namespace HCAMP_DIALECT {

/// Holds each thread of a tile until all have arrived, so all must reach the same wait.
///
/// Every form of wait orders both tile_static and global memory among the tile's threads.
class tile_barrier {
public:
  HCAMP_FOR_KERNELS void wait() const { hcamp::detail::wait_for_tile(); }
  HCAMP_FOR_KERNELS void wait_with_all_memory_fence() const { wait(); }
  HCAMP_FOR_KERNELS void wait_with_global_memory_fence() const { wait(); }
  HCAMP_FOR_KERNELS void wait_with_tile_static_memory_fence() const { wait(); }

private:
  friend hcamp::detail::internals;

  HCAMP_CPU_AMP explicit tile_barrier(hcamp::detail::internal) {}
};

/// Orders the calling thread's memory accesses as other threads see them, and waits for nobody.
HCAMP_FOR_KERNELS inline void all_memory_fence(const tile_barrier&) {
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

HCAMP_FOR_KERNELS inline void global_memory_fence(const tile_barrier& barrier) {
  all_memory_fence(barrier);
}

HCAMP_FOR_KERNELS inline void tile_static_memory_fence(const tile_barrier& barrier) {
  all_memory_fence(barrier);
}

} // namespace HCAMP_DIALECT
