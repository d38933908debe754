/// \file
/// A kernel on one GPU: the choice between its images, and its launch.
#pragma once

#include "backends/backend.h"
#include "backends/cuda/module.h"

#include <optional>

namespace hcamp::detail::cuda {

class kernel final : public backend::kernel {
public:
  /// Coarse code runs the launches that still fill this many multiprocessors.
  kernel(context& gpu, const hcamp_kernel& descriptor, const hcamp_image& image,
         unsigned multiprocessors);
  kernel(const kernel&) = delete;
  kernel& operator=(const kernel&) = delete;
  ~kernel() override { gpu_.forget(location_); }

  /// `spill` is device memory for an argument block too large to be a parameter.
  void launch(stream_handle stream, std::span<std::byte> arguments, std::size_t grid_offset,
              std::byte* spill);

private:
  context& gpu_;
  const hcamp_kernel& descriptor_;
  std::string location_;
  unsigned multiprocessors_;
  ptx_module plain_;
  std::optional<ptx_module> coarse_;
};

} // namespace hcamp::detail::cuda
