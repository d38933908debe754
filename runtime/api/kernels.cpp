#include "api/status.h"
#include "devices/log_text.h"
#include "devices/program_kernels.h"
#include "launch/kernel_loading.h"
#include "launch/launch.h"
#include "launch/variables.h"

#include <hcamp/variables.h>

using namespace hcamp::detail;

namespace {

/// A signal may have interrupted the heap, and other threads may still be launching.
bool skips_unloading() {
  notice_exit();
  return exits_from_handler();
}

} // namespace

[[gnu::visibility("default")]] void hcamp_register_kernels(const hcamp_kernel* const* kernels,
                                                           uint32_t count) {
  guarded_quietly([&] { register_kernels({kernels, count}); });
}

[[gnu::visibility("default")]] void hcamp_unregister_kernels(const hcamp_kernel* const* kernels,
                                                             uint32_t count) {
  if (!skips_unloading())
    guarded_quietly([&] { unregister_kernels({kernels, count}); });
}

void hcamp_register_variables(const hcamp_variable* variables, uint32_t count) {
  guarded_quietly([&] { register_variables({variables, count}); });
}

void hcamp_unregister_variables(const hcamp_variable* variables, uint32_t count) {
  if (!skips_unloading())
    guarded_quietly([&] { unregister_variables({variables, count}); });
}

hcamp_status hcamp_variable_find(hcamp_device* device, const char* name, void** address) {
  return guarded("first use of a variable", [&] { *address = find_variable(*device, name); });
}

void hcamp_log_print(hcamp_log* log) {
  guarded_quietly([&] { print_log(*log); });
}

hcamp_status hcamp_launch(const hcamp_launch_info* info, hcamp_event** event) {
  return guarded([&] {
    std::optional<milestone> done = launch(*info);
    if (event != nullptr)
      *event = done ? make_event(std::move(*done)) : nullptr;
  });
}
