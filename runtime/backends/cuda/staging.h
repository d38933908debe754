/// \file
/// Copies between a GPU and ordinary host memory, through a ring of pinned buffers.
///
/// The user's memory is never pinned. Several cores fill or empty one buffer while the GPU works
/// on another.
#pragma once

#include "backends/backend.h"
#include "backends/cuda/context.h"

#include <array>

namespace hcamp::detail::cuda {

/// Queues a copy between memories that the GPU can reach.
void copy_direct(context& gpu, const backend::transfer& what, stream_handle stream);

/// Thread-safe. The context must be current. The buffers last as long as the process.
class staging_ring {
public:
  explicit staging_ring(context& gpu) : gpu_(gpu) {}

  /// Returns once the host memory has been read; the GPU may still be receiving it.
  void upload(const backend::transfer& what, stream_handle stream);
  /// Returns once the host memory has been written.
  void download(const backend::transfer& what, stream_handle stream);

private:
  struct slot {
    std::byte* memory = nullptr;
    event_handle released = nullptr; ///< The GPU is done with the memory.
  };

  slot& idle_slot(std::size_t turn);

  context& gpu_;
  std::mutex mutex_;
  std::array<slot, 4> slots_;
};

} // namespace hcamp::detail::cuda
