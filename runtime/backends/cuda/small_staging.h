/// \file
/// Small copies between a GPU and ordinary host memory. Each has a pinned buffer to itself, so
/// one that is queued behind a long kernel holds up no other.
#pragma once

#include "backends/backend.h"
#include "backends/cuda/context.h"

#include <deque>
#include <optional>

namespace hcamp::detail::cuda {

/// Thread-safe. The context must be current. The buffers last as long as the process.
class small_staging {
public:
  explicit small_staging(context& gpu) : gpu_(gpu) {}

  /// As those of staging_ring. They give false if the copy is too large or no buffer is free.
  bool upload(const backend::transfer& what, stream_handle stream);
  bool download(const backend::transfer& what, stream_handle stream);

private:
  struct slot {
    std::byte* memory = nullptr;
    event_handle released = nullptr;
    bool is_being_read = false;
  };

  template <typename Copy> bool with_slot(const backend::transfer& what, Copy copy);
  std::optional<slot> take();

  context& gpu_;
  std::mutex mutex_;
  std::byte* memory_ = nullptr;
  std::deque<slot> unused_; ///< Those that the GPU has had longest come first.
};

} // namespace hcamp::detail::cuda
