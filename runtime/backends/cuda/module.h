/// \file
/// One PTX image, which the driver compiles when it is first launched with each exposure.
#pragma once

#include "backends/cuda/context.h"

#include <hcamp/exposure.h>
#include <hcamp/kernel_abi.h>

#include <array>
#include <memory>

namespace hcamp::detail::cuda {

class ptx_module {
public:
  ptx_module(context& gpu, const hcamp_kernel& descriptor, const hcamp_image& image,
             std::uint32_t max_tile_bytes)
      : gpu_(gpu), descriptor_(descriptor), image_(image), max_tile_bytes_(max_tile_bytes) {}
  ptx_module(const ptx_module&) = delete;
  ptx_module& operator=(const ptx_module&) = delete;
  ~ptx_module();

  const hcamp_kernel& descriptor() const { return descriptor_; }
  std::string_view text() const {
    return own_text_.empty() ? std::string_view(static_cast<const char*>(image_.code)) : own_text_;
  }
  /// Other code for the same entry.
  std::shared_ptr<ptx_module> with_text(std::string ptx) const;
  /// Thread-safe. The context must be current.
  function_handle entry(hcamp_exposure exposure) {
    function_handle known = versions_[exposure].entry.load(std::memory_order_acquire);
    return known != nullptr ? known : load(exposure);
  }

private:
  struct version {
    module_handle module = nullptr;
    std::atomic<function_handle> entry = nullptr;
  };

  function_handle load(hcamp_exposure exposure);

  context& gpu_;
  const hcamp_kernel& descriptor_;
  const hcamp_image& image_;
  std::uint32_t max_tile_bytes_;
  std::string own_text_;
  std::mutex mutex_;
  std::array<version, HCAMP_EXPOSURES> versions_;
};

/// The part of a block's dynamic shared memory that holds the tile_static variables.
inline std::uint32_t leading_tile_bytes(const hcamp_kernel& descriptor) {
  return (descriptor.flags & HCAMP_KERNEL_ONE_TILE_SEGMENT) != 0 ? descriptor.tile_bytes : 0;
}

} // namespace hcamp::detail::cuda
