/// \file
/// The cores that the process may use, which may be more than those of the calling thread.
#pragma once

namespace hcamp::detail {

/// How many threads run a launch on `simd`: HCAMP_THREADS, or else the process's cores as far as
/// its CPU quota pays for them. Throws if the variable is not understood.
unsigned core_count();

/// Lets the calling thread run on all of the process's cores.
void allow_all_cores() noexcept;

} // namespace hcamp::detail
