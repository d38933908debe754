#include "process/interruption.h"

#include "process/fork.h"
#include "process/locked_heap.h"
#include "process/shared_state.h"

#include <atomic>

#include <unwind.h>

namespace hcamp::detail {
namespace {

enum class exit_stage { none, from_handler, cut_off };

thread_local exit_stage own_exit_stage = exit_stage::none;
/// Spares every call a look at the former.
std::atomic<bool> has_any_stage = false;

exit_stage stage() {
  return has_any_stage.load(std::memory_order_relaxed) ? own_exit_stage : exit_stage::none;
}

void enter(exit_stage next) {
  if (own_exit_stage == exit_stage::none)
    end_exit_if_heap_is_locked();
  own_exit_stage = next;
  has_any_stage = true;
}

bool is_in_signal_handler() {
  bool has_met_signal = false;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* found) {
        int was_interrupted = 0;
        _Unwind_GetIPInfo(frame, &was_interrupted);
        *static_cast<bool*>(found) = was_interrupted != 0;
        return was_interrupted != 0 ? _URC_NORMAL_STOP : _URC_NO_REASON;
      },
      &has_met_signal);
  return has_met_signal;
}

/// Static destructors are about to free memory that kernels may be using.
void cut_off_and_stop_kernels(std::chrono::steady_clock::time_point deadline) {
  enter(exit_stage::cut_off);
  if (!is_stranded())
    life_cycle::each(&life_cycle::halt_by, deadline);
}

} // namespace

void watch_for_exit() noexcept {
  struct watcher {
    ~watcher() { notice_exit(); }
  };
  // The first use allocates.
  if (stage() == exit_stage::none) {
    static thread_local const watcher destroyed_first;
  }
}

void notice_exit() noexcept {
  if (stage() == exit_stage::cut_off)
    return;
  if (is_inside_runtime())
    cut_off_and_stop_kernels(std::chrono::steady_clock::now() + exit_patience);
  else if (is_in_signal_handler())
    enter(exit_stage::from_handler);
}

bool exits_from_handler() noexcept { return stage() != exit_stage::none; }

bool is_cut_off() noexcept {
  // A handler may call the runtime before it calls exit().
  return stage() == exit_stage::cut_off || (is_inside_runtime() && is_in_signal_handler());
}

bool may_clean_up() noexcept {
  if (is_cut_off())
    return false;
  if (stage() == exit_stage::none || is_stranded())
    return true;
  const auto deadline = std::chrono::steady_clock::now() + exit_patience;
  if (life_cycle::all(&life_cycle::finishes_by, deadline))
    return true;
  cut_off_and_stop_kernels(deadline);
  return false;
}

} // namespace hcamp::detail
