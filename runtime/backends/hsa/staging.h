/// \file
/// Copies between a GPU and ordinary host memory, through a ring of pinned buffers.
///
/// The user's memory is never locked: ROCr would pin whole pages as writable, and does not
/// reliably refuse a device's address.
#pragma once

#include "backends/backend.h"
#include "backends/hsa/address_space.h"

#include <array>
#include <functional>

namespace hcamp::detail::hsa {

/// Thread-safe. The buffers last as long as the process.
class staging_ring {
public:
  /// Queues a copy between memories that the GPU can reach, and gives the signal of its end.
  using sender = std::function<signal_ref(const backend::transfer&)>;

  staging_ring(context& gpu, address_space& memory) : gpu_(gpu), memory_(memory) {}

  /// Returns once the host memory has been read; the GPU may still be receiving it.
  void upload(const backend::transfer& what, const sender& send);
  /// Returns once the host memory has been written.
  void download(const backend::transfer& what, const sender& send);

private:
  struct slot {
    std::byte* memory = nullptr;
    signal_ref released; ///< The GPU is done with the memory.
  };

  slot& idle_slot(std::size_t turn);

  context& gpu_;
  address_space& memory_;
  std::mutex mutex_;
  std::array<slot, 4> slots_;
  std::size_t turns_ = 0;
};

} // namespace hcamp::detail::hsa
