/// \file
/// The runtime's last act, after every static object of the program has been destroyed.
#include "devices/device_list.h"
#include "process/fork.h"
#include "process/interruption.h"
#include "support/error.h"
#include "trace/recorder.h"

namespace hcamp::detail {
namespace {

[[gnu::destructor]] void say_last_words() {
  notice_exit();
  if (!may_clean_up())
    return;
  const fork_guard inside;
  if (is_stranded())
    return;
  // Otherwise the unloading of the kernels has waited for them, and printed their output.
  if (const device_list* const list = devices_if_started();
      list != nullptr && (trace::is_on() || exits_from_handler()))
    list->drain();
  print_unreported(throw_deferred_error);
  print_unreported(verdict::throw_any);
  trace::finish();
}

} // namespace
} // namespace hcamp::detail
