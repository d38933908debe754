/// \file
/// The runtime's C interface for work that other CUDA code adds to a queue. Its rules are those of
/// runtime.h.
#pragma once

#include <hcamp/runtime.h>

#pragma GCC visibility push(default)
extern "C" {

typedef void (*hcamp_stream_user)(void* stream, void* context);

/// Calls `use` with the queue's CUstream, and with its context current.
hcamp_status hcamp_cuda_use_stream(hcamp_queue* queue, hcamp_stream_user use, void* context);
}
#pragma GCC visibility pop
