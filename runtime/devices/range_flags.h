/// \file
/// The bytes that kernels set when a range test fails, and the line that tells the user.
#pragma once

#include <cstddef>

struct hcamp_device;

namespace hcamp::detail {

/// Both are in memory that the device's kernels can reach.
struct range_memory {
  std::byte* flag;     ///< Null once the kernel has been reported.
  std::byte* stand_in; ///< See HCAMP_STAND_IN_BYTES.
};

range_memory range_memory_for(const char* kernel_location, hcamp_device& device);

/// Prints a line for each kernel whose flag is set for the first time.
void report_range_flags(hcamp_device& device) noexcept;

} // namespace hcamp::detail
