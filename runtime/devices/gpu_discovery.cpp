#include "devices/gpu_discovery.h"

#include "backends/cuda/device.h"
#include "backends/hsa/discovery.h"
#include "support/threads.h"

#include <algorithm>

namespace hcamp::detail::backend {

discovery discover_gpus(void (*on_start)()) {
  const signal_shield for_drivers_threads;
  discovery all;
  // Each failure starts with its back end, as a device's path does.
  const auto add = [&](const std::string& kind, discovery found) {
    std::ranges::move(found.devices, std::back_inserter(all.devices));
    for (std::string& failure : found.failures) {
      if (!failure.starts_with(kind))
        failure.insert(0, kind + " ");
      all.failures.push_back(std::move(failure));
    }
  };
  add("cuda:", cuda::discover(on_start));
  add("hsa:", hsa::discover(on_start));
  return all;
}

} // namespace hcamp::detail::backend
