/// \file
/// The description of a launch that early HIP passed to its kernels.
#pragma once
#pragma hcamp_ignore_user_macros

#include <cstdint>

#define GRID_LAUNCH_VERSION 20

// Clang would ignore the attribute, and a call would then run the kernel once, on the host.
#define hc_grid_launch                                                                             \
  unavailable("hc_grid_launch is not supported. Mark the function [[hc]], and call it from a "     \
              "kernel of hc::parallel_for_each")

namespace hc {
class accelerator_view;
class completion_future;
} // namespace hc

struct gl_dim3 {
  gl_dim3(std::uint32_t width = 1, std::uint32_t height = 1, std::uint32_t depth = 1)
      : x(static_cast<int>(width)), y(static_cast<int>(height)), z(static_cast<int>(depth)) {}

  int x;
  int y;
  int z;
};

enum gl_barrier_bit { barrier_bit_queue_default, barrier_bit_none, barrier_bit_wait };

struct grid_launch_parm {
  gl_dim3 grid_dim;  ///< In tiles.
  gl_dim3 group_dim; ///< The threads of a tile.
  unsigned dynamic_group_mem_bytes = 0;
  gl_barrier_bit barrier_bit = barrier_bit_queue_default;
  unsigned launch_fence = ~0U;
  hc::accelerator_view* av = nullptr;
  hc::completion_future* cf = nullptr;
};
