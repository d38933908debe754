/// \file
/// How near a time comes to what a GPU's memory and arithmetic allow.

#pragma once

#include <optional>

namespace benchmark {

/// The peaks, for each second.
struct gpu_limits {
  /// From the clocks that NVIDIA's driver reports, if it does.
  static std::optional<gpu_limits> of(int cuda_device);

  double bytes;
  double operations; ///< On floats, where a product with its sum is one.
};

} // namespace benchmark
