/// \file
/// Memory for kernels' arguments. ROCr gives it only in whole pages, and slowly.
#pragma once

#include "backends/hsa/address_space.h"

namespace hcamp::detail::hsa {

/// Thread-safe. Keeps its memory as long as the process lasts.
class argument_pool {
public:
  struct returner {
    void operator()(std::byte* block) const;

    argument_pool* pool;
    std::size_t bytes;
  };
  using lease = std::unique_ptr<std::byte, returner>;

  argument_pool(const context& gpu, address_space& memory) : gpu_(gpu), memory_(memory) {}

  /// A block with the arguments and then zeros, so that nothing of an earlier launch is left.
  lease write(std::span<const std::byte> arguments);

private:
  const context& gpu_;
  address_space& memory_;
  std::mutex mutex_;
  /// By size, which is a power of two and so the alignment too.
  std::map<std::size_t, std::vector<std::byte*>> spare_;
};

} // namespace hcamp::detail::hsa
