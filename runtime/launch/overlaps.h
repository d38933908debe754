/// \file
/// The one test of whether the data of a launch overlaps. It compares addresses, so it also knows
/// of two buffers over the same memory. Back ends find its answer in each hcamp_bound_view.
#pragma once

#include "launch/arguments.h"

namespace hcamp::detail {

bool may_overlap(const reach& first, const reach& second);

/// The bytes of its buffer that a kernel may use through a view, whatever its indices.
byte_range usable_bytes(const captured_view& captured);

/// Sets each view's `reached` and `overlap`, for this version of the kernel. The views have their
/// spaces, and get memory there if they have none.
void find_overlaps(const hcamp_kernel& version, view_list& views, hcamp_queue& queue);

} // namespace hcamp::detail
