#include "backends/cpu/kernel_job.h"

#include "backends/cpu/scratch.h"
#include "support/cores.h"
#include "support/error.h"
#include "support/unaligned.h"

#include <algorithm>
#include <chrono>
#include <cstring>

namespace hcamp::detail::cpu {
namespace {

constexpr float brief_nanoseconds = 4000;
/// Many chunks even out uneven work, as long as each dwarfs the cost of fetching it.
constexpr std::size_t most_chunks_per_core = 32;
constexpr std::size_t most_strips_per_core = 6;
constexpr float least_chunk_nanoseconds = 4000;

std::int64_t divide_up(std::int64_t value, std::int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

} // namespace

std::int64_t kernel::tiles_in_group() const { return divide_up(lanes, HCAMP_MAX_TILE_THREADS); }

std::size_t kernel::scratch_bytes_for(const hcamp_grid& grid) const {
  // Room for any dynamic tile memory. It also keeps the heap safe from programs that index past a
  // tile_static array, which AMD's hardware forgives.
  return scratch_bytes + (is_tiled ? HCAMP_MAX_TILE_BYTES : 0) +
         thread_scratch_bytes * grid.tile[0] * grid.tile[1] * grid.tile[2];
}

void kernel::reserve(const hcamp_grid& grid) {
  if (const std::size_t bytes = scratch_bytes_for(grid); !reserve_scratch(bytes))
    throw error(HCAMP_OUT_OF_MEMORY, "the kernel at ", location, " did not run, because the ",
                bytes,
                " bytes for the local variables of the threads that run together cannot be "
                "allocated. Make its local arrays or its tiles smaller.");
}

void kernel_job::assign(kernel& code, std::span<const std::byte> arguments, std::size_t grid_offset,
                        bool in_parallel) {
  code_ = &code;
  arguments_.resize(arguments.size());
  std::memcpy(arguments_.data(), arguments.data(), arguments.size());
  const auto grid = value_at<hcamp_grid>(arguments.data(), grid_offset);
  scratch_bytes_ = code.scratch_bytes_for(grid);

  tile_width_ = grid.tile[0];
  float threads = 1;
  threads_per_unit_ = 1;
  for (int axis = 0; axis < HCAMP_AXES; ++axis) {
    units_[axis] = divide_up(grid.extent[axis], grid.tile[axis]);
    threads *= static_cast<float>(grid.extent[axis]);
    threads_per_unit_ *= static_cast<float>(grid.tile[axis]);
  }

  const float expected = threads * code.nanoseconds_per_thread.load(std::memory_order_relaxed);
  is_brief_ = expected > 0 && expected < brief_nanoseconds;
  const auto cores = static_cast<float>(core_count());
  const float groups = threads / threads_per_unit_ / static_cast<float>(code.tiles_in_group());
  const float most = std::clamp(
      groups, cores, cores * (code.runs_in_strips ? most_strips_per_core : most_chunks_per_core));
  const float wanted =
      expected > 0 ? std::clamp(expected / least_chunk_nanoseconds, cores, most) : most;
  split(in_parallel && !is_brief_ && core_count() > 1 ? static_cast<std::size_t>(wanted) : 1);
  has_copies_ = copies_.assign(code.accumulators, arguments_, {chunks, threads, expected});
}

/// What the kernel runs together: a group's lanes, and some rows of threads or tiles.
std::int64_t kernel_job::grain_of(int axis) const {
  constexpr std::int64_t band = 8;
  // Whole tiles that make up a strip.
  if (axis == 0 && code_->is_tiled && code_->runs_in_strips)
    return divide_up(code_->lanes, tile_width_);
  if (axis == 0 && code_->is_tiled) {
    const std::int64_t cores_in_row = divide_up(core_count(), units_[1] * units_[2]);
    return std::min(code_->tiles_in_group(), divide_up(units_[0], cores_in_row));
  }
  if (axis == 0) {
    // Groups that take turns like long runs, but not at the price of idle cores.
    constexpr std::int64_t widest_group = 64;
    const std::int64_t rows = std::min<std::int64_t>(units_[1] * units_[2], core_count());
    std::int64_t run = code_->lanes;
    while (run > widest_group && units_[0] * rows < 2 * run * core_count())
      run /= 2;
    return run;
  }
  // With few bands, the cores' shares would be uneven.
  const std::int64_t rows = units_[1] * units_[2] / core_count();
  return axis == 1 && rows >= 4 * band ? band : axis == 1 && rows >= 2 * band ? band / 2 : 1;
}

/// Cuts the slowest axes first, so that each box is a long run of memory, unless it is to be tall.
void kernel_job::split(std::size_t wanted_chunks) {
  chunks = 1;
  // The divisions would be a tenth of a brief launch.
  if (wanted_chunks == 1)
    return;
  for (const int axis : code_->runs_in_strips ? std::array{0, 1, 2} : std::array{2, 1, 0}) {
    const std::int64_t grain = grain_of(axis);
    const auto pieces = static_cast<std::int64_t>(std::max<std::size_t>(1, wanted_chunks / chunks));
    box_size_[axis] = divide_up(divide_up(units_[axis], pieces), grain) * grain;
    boxes_[axis] = divide_up(units_[axis], box_size_[axis]);
    chunks *= static_cast<std::size_t>(boxes_[axis]);
  }
}

hcamp_box kernel_job::box_of(std::size_t chunk) const {
  hcamp_box box{};
  if (chunks == 1) {
    std::ranges::copy(units_, box.end);
    return box;
  }
  auto rest = static_cast<std::int64_t>(chunk);
  for (int axis = 0; axis < HCAMP_AXES; ++axis) {
    const std::int64_t begin = rest % boxes_[axis] * box_size_[axis];
    rest /= boxes_[axis];
    box.begin[axis] = static_cast<std::int32_t>(begin);
    box.end[axis] = static_cast<std::int32_t>(std::min(begin + box_size_[axis], units_[axis]));
  }
  return box;
}

void kernel_job::run(std::size_t chunk) noexcept {
  if (!has_copies_)
    return run_box(chunk, arguments_.data());
  const std::byte* const arguments = copies_.take_seat();
  run_box(chunk, arguments);
  copies_.leave_seat(arguments);
}

void kernel_job::run_box(std::size_t chunk, const std::byte* arguments) const {
  const hcamp_box box = box_of(chunk);
  const scratch_lease scratch(scratch_bytes_);
  if (chunk != chunks / 2)
    return code_->entry(arguments, &box, scratch.data());
  const auto start = std::chrono::steady_clock::now();
  code_->entry(arguments, &box, scratch.data());
  const std::chrono::duration<float, std::nano> time = std::chrono::steady_clock::now() - start;
  record_cost(box, time.count());
}

/// The estimate rises at once and falls slowly: a long launch taken for brief runs on one core.
void kernel_job::record_cost(const hcamp_box& box, float nanoseconds) const {
  float threads = threads_per_unit_;
  for (int axis = 0; axis < HCAMP_AXES; ++axis)
    threads *= static_cast<float>(box.end[axis] - box.begin[axis]);
  constexpr float decay = 0.85F;
  std::atomic<float>& estimate = code_->nanoseconds_per_thread;
  estimate.store(std::max(nanoseconds / threads, estimate.load(std::memory_order_relaxed) * decay),
                 std::memory_order_relaxed);
}

} // namespace hcamp::detail::cpu
