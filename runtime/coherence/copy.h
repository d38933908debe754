/// \file
/// Copies between arrays, views and host memory.
#pragma once

#include "coherence/buffer.h"

namespace hcamp::detail {

/// The regions have the same extent. They may overlap.
milestone copy_region(const hcamp_region& from, const hcamp_region& to);

/// See hcamp_region_in_place.
void* open_for_copy(buffer& data, const region& part, hcamp_access access, const void* other);

} // namespace hcamp::detail
