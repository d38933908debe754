/// \file
/// A queue on a CUDA stream.
#pragma once

#include "backends/backend.h"
#include "backends/cuda/staging.h"

namespace hcamp::detail::cuda {

std::unique_ptr<backend::queue> make_queue(context& gpu, staging_ring& staging);

} // namespace hcamp::detail::cuda
