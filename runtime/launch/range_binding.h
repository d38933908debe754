/// \file
/// A launch's part in keeping indices in range.
#pragma once

#include "launch/arguments.h"

#include <functional>

namespace hcamp::detail {

/// Runs the kernel's proof. A section that the kernel reaches beyond grows to its whole buffer, and
/// `place_views` then finds the views' spaces and overlaps anew. The argument block needs all but
/// its addresses.
bool needs_fallback(const hcamp_kernel& kernel, const hcamp_grid& grid, const argument_block& block,
                    view_list& views, const std::function<void()>& place_views);

/// Gives the stand-in for empty buffers, if the kernel needs one.
std::byte* bind_range_flag(const hcamp_kernel& version, hcamp_device& device,
                           argument_block& block);

/// For a view whose buffer the kernel finds at `base`.
hcamp_bound_view bound_view(const captured_view& captured, std::byte* base, std::byte* stand_in);

} // namespace hcamp::detail
