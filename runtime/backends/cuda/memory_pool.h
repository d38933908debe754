/// \file
/// Keeps freed device memory for the next allocation of its size, because the driver's own free
/// waits for the whole GPU.
#pragma once

#include "backends/cuda/context.h"

#include <list>
#include <map>

namespace hcamp::detail::cuda {

/// Thread-safe. No work may be using a block that comes back.
class memory_pool {
public:
  /// Other users of the GPU cannot have what the pool keeps, so that stays a small part.
  memory_pool(context& gpu, std::uint64_t device_bytes)
      : gpu_(gpu), most_kept_bytes_(device_bytes / 16) {}

  /// Gives null if there is not enough memory.
  std::byte* allocate(std::size_t bytes);
  void deallocate(std::byte* memory) noexcept;
  /// Quicker than asking the driver. It never waits, so it may also give false for its own memory.
  bool has_lent(const std::byte* address);

private:
  struct block {
    std::byte* memory;
    std::size_t bytes;
  };
  using block_list = std::list<block>;

  void release_oldest();

  context& gpu_;
  std::size_t most_kept_bytes_;
  std::mutex mutex_;
  block_list lent_;
  std::map<const std::byte*, block_list::iterator, std::greater<>> lent_by_address_;
  block_list kept_; ///< The latest first.
  std::size_t kept_bytes_ = 0;
};

} // namespace hcamp::detail::cuda
