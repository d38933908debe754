/// \file
/// What the runtime and a kernel for debuggers, sanitizers or coverage agree on. Part of the image
/// format.
#pragma once

#include <hcamp/kernel_abi.h>

extern "C" {

/// The lowest bits of a pause. The others count the kernel's pauses from 1, in the code's order.
enum hcamp_pause_kind {
  HCAMP_PAUSE_BARRIER = 0,
  HCAMP_PAUSE_STEP = 1, ///< The lanes of a wavefront meet here.
  HCAMP_PAUSE_WAIT = 2, ///< Ends an iteration of a loop that waits for another thread.
  HCAMP_PAUSE_KINDS = 4
};

/// An untiled launch counts as one with a tile for each thread.
struct hcamp_debug_thread {
  int32_t thread[HCAMP_AXES];
  int32_t tile[HCAMP_AXES];
  void* const* tile_blocks;
};

/// A tile_static variable. Each is allocated by itself, so that tools know its bounds.
struct hcamp_tile_block {
  uint32_t bytes;
  uint32_t alignment;
};

struct hcamp_debug_code {
  void (*run)(const void* arguments, hcamp_debug_thread* thread);
  const hcamp_tile_block* tile_blocks; ///< The first grows by the launch's dynamic tile memory.
  uint64_t stack_bytes;                ///< Of each thread. 0 if the worker's own stack will do.
  uint32_t tile_block_count;
  uint32_t grid_offset;
  /// Successive tiles take turns among this many sets of threads and memory. It exceeds 1 only for
  /// ThreadSanitizer, which sees no race between two tiles of one set.
  uint32_t team_count;
  /// How often a whole tile must wait in vain before lanes pass those at an earlier wait. 0 if the
  /// kernel has no waits.
  uint32_t patience;
};

#pragma GCC visibility push(default)

/// What the image's entry calls. `scratch` holds a stack for each thread of each team.
void hcamp_debug_run(const hcamp_debug_code* code, const void* arguments, const hcamp_box* box,
                     void* scratch);

/// Returns when it is the thread's turn again.
void hcamp_debug_pause(hcamp_debug_thread* thread, uint32_t pause);

#pragma GCC visibility pop
}
