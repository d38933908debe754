/// \file
/// What a launch tells a CPU's back end about a kernel's accumulators.
#pragma once

#include <hcamp/accumulators.h>
#include <hcamp/kernel_abi.h>

#include <span>

namespace hcamp::detail::backend {

/// For hcamp_accumulator_window::flags.
enum window_flag : unsigned {
  /// Nothing else touches the memory during the launch, so plain instructions may change it.
  window_is_exclusive = 1,
  /// Nobody knows where the memory ends. The window may have any size, and may miss updates.
  window_is_open_ended = 2
};

inline std::span<const hcamp_accumulator> accumulators_of(const hcamp_kernel& kernel) {
  if (kernel.format == 1)
    return {};
  return {kernel.accumulators, kernel.accumulator_count};
}

} // namespace hcamp::detail::backend
