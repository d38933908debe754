/// \file
/// A kernel on one GPU: its versions, and its launch.
#pragma once

#include "backends/backend.h"
#include "backends/cuda/context.h"
#include "backends/cuda/memory_pool.h"
#include "backends/cuda/stream.h"
#include "backends/cuda/textures.h"
#include "backends/tuning/tuner.h"

namespace hcamp::detail::cuda {

/// What a launch must know of its GPU.
struct launch_facts {
  int ordinal;
  memory_pool& pool;
  unsigned multiprocessors;
  std::uint32_t max_tile_bytes;
  bool uses_host_addresses; ///< For registered memory. Under WSL 2 it does not.
  std::atomic<bool> is_mapped_by_peer = false;
  /// A kernel may be waiting for the host, and the driver loads code only once the GPU is idle.
  std::atomic<bool> has_run_open_ended_kernel = false;
};

class kernel final : public backend::kernel {
public:
  kernel(context& gpu, launch_facts& facts, const hcamp_kernel& descriptor,
         const hcamp_image& image, const tuning::policy& rules);
  kernel(const kernel&) = delete;
  kernel& operator=(const kernel&) = delete;
  ~kernel() override { gpu_.forget(location_); }

  /// Those that a launch may take without a trial.
  void load_all_versions() override;
  /// `spill` is device memory for an argument block too large to be a parameter.
  void launch(stream& target, std::span<std::byte> arguments, std::size_t grid_offset,
              std::byte* spill);

private:
  class submission;

  void require_room(const hcamp_grid& grid) const;

  context& gpu_;
  launch_facts& facts_;
  const hcamp_kernel& descriptor_;
  std::string location_;
  bool is_adjustable_;
  tuning::tuner tuner_;
  sampled_textures textures_{gpu_, descriptor_};
};

} // namespace hcamp::detail::cuda
