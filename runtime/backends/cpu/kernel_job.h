/// \file
/// One launch of a CPU kernel, cut into boxes for the workers.
#pragma once

#include "backends/backend.h"
#include "backends/cpu/job.h"
#include "backends/cpu/private_copies.h"

#include <boost/align/aligned_allocator.hpp>

#include <array>
#include <atomic>
#include <vector>

namespace hcamp::detail::cpu {

using aligned_bytes =
    std::vector<std::byte, boost::alignment::aligned_allocator<std::byte, HCAMP_BLOCK_ALIGNMENT>>;

struct kernel final : backend::kernel {
  void reserve(const hcamp_grid& grid) override;
  std::int64_t tiles_in_group() const;
  std::size_t scratch_bytes_for(const hcamp_grid& grid) const;

  const char* location = nullptr;
  hcamp_cpu_entry entry = nullptr;
  std::size_t scratch_bytes = 0;
  std::size_t thread_scratch_bytes = 0;
  std::span<const hcamp_accumulator> accumulators;
  unsigned lanes = 1;
  bool is_tiled = false;
  bool runs_in_strips = false;
  bool is_checked = false;
  bool wants_one_worker = false;
  bool may_wait_for_host = false;
  /// A cautious estimate from earlier launches; 0 before the first.
  std::atomic<float> nanoseconds_per_thread = 0;
};

class kernel_job final : public job {
public:
  /// Splits the launch only if `in_parallel` is set and it looks long enough to gain from that.
  void assign(kernel& code, std::span<const std::byte> arguments, std::size_t grid_offset,
              bool in_parallel);
  /// Whether handing the launch to another thread would cost more than running it.
  bool is_brief() const { return is_brief_; }
  void run(std::size_t chunk) noexcept override;

private:
  std::int64_t grain_of(int axis) const;
  void split(std::size_t wanted_chunks);
  hcamp_box box_of(std::size_t chunk) const;
  void run_box(std::size_t chunk, const std::byte* arguments) const;
  void record_cost(const hcamp_box& box, float nanoseconds) const;

  kernel* code_ = nullptr;
  aligned_bytes arguments_;
  std::size_t scratch_bytes_ = 0;
  std::int64_t tile_width_ = 1;
  float threads_per_unit_ = 1;
  bool is_brief_ = false;
  bool has_copies_ = false;
  private_copies copies_;
  std::array<std::int64_t, HCAMP_AXES> units_{}; ///< Tiles, or threads if untiled.
  std::array<std::int64_t, HCAMP_AXES> box_size_{};
  std::array<std::int64_t, HCAMP_AXES> boxes_{};
};

} // namespace hcamp::detail::cpu
