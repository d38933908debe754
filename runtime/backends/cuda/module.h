/// \file
/// One PTX image, which the driver compiles when it is first launched.
#pragma once

#include "backends/cuda/context.h"

#include <hcamp/kernel_abi.h>

namespace hcamp::detail::cuda {

class ptx_module {
public:
  ptx_module(context& gpu, const hcamp_kernel& descriptor, const hcamp_image& image)
      : gpu_(gpu), descriptor_(descriptor), image_(image) {}
  ptx_module(const ptx_module&) = delete;
  ptx_module& operator=(const ptx_module&) = delete;
  ~ptx_module();

  const hcamp_image& image() const { return image_; }
  /// Thread-safe. The context must be current.
  function_handle entry() {
    function_handle known = entry_.load(std::memory_order_acquire);
    return known != nullptr ? known : load();
  }

private:
  function_handle load();

  context& gpu_;
  const hcamp_kernel& descriptor_;
  const hcamp_image& image_;
  std::mutex mutex_;
  module_handle module_ = nullptr;
  std::atomic<function_handle> entry_ = nullptr;
};

/// The part of a block's dynamic shared memory that holds the tile_static variables.
inline std::uint32_t leading_tile_bytes(const hcamp_kernel& descriptor) {
  return (descriptor.flags & HCAMP_KERNEL_ONE_TILE_SEGMENT) != 0 ? descriptor.tile_bytes : 0;
}

} // namespace hcamp::detail::cuda
