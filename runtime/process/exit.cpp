#include "process/exit.h"

#include "process/fork.h"
#include "process/interruption.h"
#include "process/shared_state.h"

#include <cstdlib>

#include <unistd.h>

namespace hcamp::detail {
namespace {

void before_static_objects_go() {
  notice_exit();
  if (!is_cut_off())
    life_cycle::each(&life_cycle::finish_callbacks);
}

void before_driver_goes() {
  notice_exit();
  if (!may_clean_up())
    return;
  life_cycle::each(&life_cycle::finish_callbacks);
  const fork_guard inside;
  if (is_stranded())
    return;
  life_cycle::each(&life_cycle::finish_work);
  life_cycle::each(&life_cycle::leave_gpus);
  life_cycle::each(&life_cycle::retire_gpus);
}

[[gnu::destructor]] void after_static_objects_have_gone() {
  notice_exit();
  if (!may_clean_up())
    return;
  const fork_guard inside;
  if (is_stranded())
    return;
  life_cycle::each(&life_cycle::finish_unawaited_work);
  life_cycle::each(&life_cycle::print_failures);
  life_cycle::each(&life_cycle::close);
}

/// exit() destroys its thread's objects before any static one, which a callback might be using.
[[gnu::constructor]] void watch_main_thread() {
  struct watcher {
    ~watcher() { before_static_objects_go(); }
  };
  if (gettid() == getpid()) {
    static thread_local const watcher of_main_thread;
  }
}

} // namespace

void finish_callbacks_at_exit() { std::atexit(before_static_objects_go); }

void leave_gpus_at_exit() { std::atexit(before_driver_goes); }

} // namespace hcamp::detail
