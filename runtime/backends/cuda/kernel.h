/// \file
/// A kernel's PTX, compiled by the driver, and the mapping of a launch onto blocks.
#pragma once

#include "backends/backend.h"
#include "backends/cuda/context.h"

namespace hcamp::detail::cuda {

class kernel final : public backend::kernel {
public:
  kernel(context& gpu, const hcamp_kernel& descriptor, const hcamp_image& image);
  kernel(const kernel&) = delete;
  kernel& operator=(const kernel&) = delete;
  ~kernel() override;

  /// `spill` is device memory for an argument block too large to be a parameter.
  void launch(stream_handle stream, std::span<std::byte> arguments, std::size_t grid_offset,
              std::byte* spill) const;

private:
  context& gpu_;
  std::string location_;
  bool is_tiled_;
  std::uint32_t leading_tile_bytes_; ///< Of the dynamic shared memory, for tile_static variables.
  module_handle module_ = nullptr;
  function_handle function_ = nullptr;
};

} // namespace hcamp::detail::cuda
