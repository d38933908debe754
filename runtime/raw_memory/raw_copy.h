/// \file
/// Copies between addresses, in whichever memories those lie.
#pragma once

#include "devices/queue.h"

namespace hcamp::detail {

/// Finds out by itself which sides of `what` are on a device.
milestone copy_raw(hcamp_queue& queue, backend::transfer what);

} // namespace hcamp::detail
