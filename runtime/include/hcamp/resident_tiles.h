/// \file
/// What a CPU kernel calls if its tiles may wait for each other. Part of the image format.
///
/// A GPU starts tiles in order and keeps hundreds alive at once, and such kernels count on both.
#pragma once

#include <hcamp/kernel_abi.h>

extern "C" {

/// Lies in the argument block, which all boxes of a launch share, and starts as zeros.
struct hcamp_tile_queue {
  uint64_t started;
  uint64_t extra_threads;
};

#pragma GCC visibility push(default)

/// What the image's entry calls, whichever box it is given. Runs the launch's next tile with
/// `run`, again and again, until none is left.
void hcamp_run_tiles_in_order(hcamp_cpu_entry run, const void* arguments, void* scratch,
                              uint64_t scratch_bytes, uint64_t thread_scratch_bytes,
                              const hcamp_grid* grid, hcamp_tile_queue* queue);

/// Comes before each look at what a tile waits for. If no tile has started for a while, further
/// ones start on threads of their own.
void hcamp_tile_polls(void);

#pragma GCC visibility pop
}
