/// \file
/// A queue on a CUDA stream.
#pragma once

#include "backends/backend.h"
#include "backends/cuda/small_staging.h"
#include "backends/cuda/staging.h"

#include <functional>

namespace hcamp::detail::cuda {

std::unique_ptr<backend::queue> make_queue(context& gpu, staging_ring& staging,
                                           small_staging& small);

/// Lets other code add work to the stream. Throws if the queue is another back end's.
backend::ticket lend_stream(backend::queue& lender, const std::function<void(stream_handle)>& use);

} // namespace hcamp::detail::cuda
