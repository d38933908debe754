/// \file
/// A kernel on one GPU: the choice between its images, and its launch.
#pragma once

#include "backends/backend.h"
#include "backends/cuda/memory_pool.h"
#include "backends/cuda/module.h"

#include <optional>

namespace hcamp::detail::cuda {

/// What a launch must know of its GPU.
struct launch_facts {
  int ordinal;
  memory_pool& pool;
  unsigned multiprocessors; ///< Coarse code runs the launches that still fill this many.
  std::uint32_t max_tile_bytes;
  bool uses_host_addresses; ///< For registered memory. Under WSL 2 it does not.
  std::atomic<bool> is_mapped_by_peer = false;
};

class kernel final : public backend::kernel {
public:
  kernel(context& gpu, const launch_facts& facts, const hcamp_kernel& descriptor,
         const hcamp_image& image);
  kernel(const kernel&) = delete;
  kernel& operator=(const kernel&) = delete;
  ~kernel() override { gpu_.forget(location_); }

  void load_all_versions() override;
  /// `spill` is device memory for an argument block too large to be a parameter.
  void launch(stream_handle stream, std::span<std::byte> arguments, std::size_t grid_offset,
              std::byte* spill);

private:
  void require_room(const hcamp_grid& grid) const;

  context& gpu_;
  const launch_facts& facts_;
  const hcamp_kernel& descriptor_;
  std::string location_;
  bool is_adjustable_;
  ptx_module plain_;
  std::optional<ptx_module> coarse_;
};

} // namespace hcamp::detail::cuda
