#include "backends/backend.h"
#include "backends/cuda/device.h"

namespace hcamp::detail::backend {

discovery discover_gpus(void (*on_start)()) { return cuda::discover(on_start); }

} // namespace hcamp::detail::backend
