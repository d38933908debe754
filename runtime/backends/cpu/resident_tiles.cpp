#include "backends/cpu/kernel_job.h"
#include "backends/cpu/scratch.h"
#include "support/float_mode.h"
#include "support/threads.h"

#include <hcamp/resident_tiles.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>

namespace hcamp::detail {
namespace {

/// One thread's part in a launch.
class tile_runner {
public:
  static inline thread_local tile_runner* current = nullptr;

  tile_runner(hcamp_cpu_entry run, const void* arguments, std::uint64_t scratch_bytes,
              const hcamp_grid& grid, hcamp_tile_queue& queue)
      : run_(run), arguments_(arguments), scratch_bytes_(scratch_bytes), started_(queue.started),
        extra_threads_(queue.extra_threads) {
    for (int axis = 0; axis < HCAMP_AXES; ++axis) {
      lengths_[axis] = (grid.extent[axis] - 1) / grid.tile[axis] + 1;
      count_ *= lengths_[axis];
    }
  }

  /// Gives false if none was left.
  bool run_next(void* scratch) {
    std::uint64_t rest = started_.fetch_add(1, std::memory_order_relaxed);
    if (rest >= count_)
      return false;
    hcamp_box box{};
    for (int axis = 0; axis < HCAMP_AXES; ++axis) {
      box.begin[axis] = static_cast<std::int32_t>(rest % lengths_[axis]);
      box.end[axis] = box.begin[axis] + 1;
      rest /= lengths_[axis];
    }
    polls_ = 0;
    current = this;
    run_(arguments_, &box, scratch);
    current = nullptr;
    return true;
  }

  void wait_for_extra_threads() const {
    while (extra_threads_.load(std::memory_order_acquire) != 0)
      std::this_thread::yield();
  }

  void poll() {
    constexpr unsigned polls_between_yields = 1024;
    constexpr std::chrono::milliseconds patience(2);
    if (++polls_ % polls_between_yields != 0)
      return;
    std::this_thread::yield();
    const auto now = std::chrono::steady_clock::now();
    const std::uint64_t started = started_.load(std::memory_order_relaxed);
    if (std::exchange(last_started_, started) != started)
      stalled_since_ = now;
    if (started < count_ && now - stalled_since_ > patience) {
      stalled_since_ = now;
      add_threads(count_ - started);
    }
  }

private:
  /// Doubles their number. Each runs one tile, so a stall by chance leaves no crowd behind.
  void add_threads(std::uint64_t tiles_left) {
    constexpr std::uint64_t most = 1024;
    std::uint64_t present = extra_threads_.load(std::memory_order_relaxed);
    std::uint64_t wanted = std::min({present + 1, most - present, tiles_left});
    if (!extra_threads_.compare_exchange_strong(present, present + wanted))
      return;
    try {
      for (; wanted > 0; --wanted)
        start_thread([runner = *this]() mutable { runner.run_as_extra_thread(); });
    } catch (const std::exception&) {
      // The next stall tries again.
      extra_threads_ -= wanted;
    }
  }

  void run_as_extra_thread() {
    {
      const kernel_float_mode mode;
      const cpu::scratch_lease scratch(scratch_bytes_);
      run_next(scratch.data());
    }
    extra_threads_.fetch_sub(1, std::memory_order_release);
  }

  hcamp_cpu_entry run_;
  const void* arguments_;
  std::uint64_t scratch_bytes_;
  std::atomic_ref<std::uint64_t> started_;
  std::atomic_ref<std::uint64_t> extra_threads_;
  std::array<std::uint64_t, HCAMP_AXES> lengths_{};
  std::uint64_t count_ = 1;
  unsigned polls_ = 0;
  std::uint64_t last_started_ = 0;
  std::chrono::steady_clock::time_point stalled_since_;
};

} // namespace
} // namespace hcamp::detail

void hcamp_run_tiles_in_order(hcamp_cpu_entry run, const void* arguments, void* scratch,
                              uint64_t scratch_bytes, uint64_t thread_scratch_bytes,
                              const hcamp_grid* grid, hcamp_tile_queue* queue) {
  hcamp::detail::cpu::kernel code;
  code.is_tiled = true;
  code.scratch_bytes = scratch_bytes;
  code.thread_scratch_bytes = thread_scratch_bytes;
  hcamp::detail::tile_runner runner(run, arguments, code.scratch_bytes_for(*grid), *grid, *queue);
  while (runner.run_next(scratch)) {
  }
  runner.wait_for_extra_threads();
}

void hcamp_tile_polls() {
  if (hcamp::detail::tile_runner* const runner = hcamp::detail::tile_runner::current)
    runner->poll();
}
