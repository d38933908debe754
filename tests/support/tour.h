/// \file
/// The accelerators that a test visits.
#pragma once

#include <vector>

namespace support {

/// Includes "ref", which hc's get_all() leaves out.
template <class Accelerator> std::vector<Accelerator> all_that_run_kernels() {
  const Accelerator reference(L"ref");
  std::vector<Accelerator> found;
  for (const Accelerator& device : Accelerator::get_all())
    if (device.get_device_path() != L"cpu" && device != reference)
      found.push_back(device);
  found.push_back(reference);
  return found;
}

} // namespace support
