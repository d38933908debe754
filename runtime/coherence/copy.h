/// \file
/// Copies between arrays, views and host memory.
#pragma once

#include "devices/queue.h"

namespace hcamp::detail {

/// The regions have the same extent. They may overlap.
milestone copy_region(const hcamp_region& from, const hcamp_region& to);

} // namespace hcamp::detail
