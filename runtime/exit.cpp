/// \file
/// The runtime's last act, after every static object of the program has been destroyed.
#include "device_list.h"
#include "error.h"
#include "fork.h"
#include "trace/recorder.h"

namespace hcamp::detail {
namespace {

[[gnu::destructor]] void say_last_words() {
  const fork_guard inside;
  if (is_stranded())
    return;
  if (const device_list* const list = devices_if_started(); list != nullptr && trace::is_on())
    list->drain();
  print_deferred_error();
  trace::finish();
}

} // namespace
} // namespace hcamp::detail
