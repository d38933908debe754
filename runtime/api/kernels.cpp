#include "api/status.h"
#include "kernel_registry.h"
#include "launch.h"

using namespace hcamp::detail;

[[gnu::visibility("default")]] void hcamp_register_kernels(const hcamp_kernel* const* kernels,
                                                           uint32_t count) {
  deferring_errors([&] { register_kernels({kernels, count}); });
}

[[gnu::visibility("default")]] void hcamp_unregister_kernels(const hcamp_kernel* const* kernels,
                                                             uint32_t count) {
  unregister_kernels({kernels, count});
}

hcamp_status hcamp_launch(const hcamp_launch_info* info, hcamp_event** event) {
  return guarded([&] {
    std::optional<milestone> done = launch(*info);
    if (event != nullptr)
      *event = done ? make_event(std::move(*done)) : nullptr;
  });
}
