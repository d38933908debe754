/// \file
/// The copies that devices have of the program's static variables.
#pragma once

#include "devices/device.h"

namespace hcamp::detail {

void register_variables(std::span<const hcamp_variable> variables);
void unregister_variables(std::span<const hcamp_variable> variables);

/// The device's copy of the `[[hc]]` variable. Throws unless exactly one has the name.
void* find_variable(hcamp_device& device, std::string_view name);

/// The variables of one launch. An `[[hc]]` one stays on the device. An ordinary one is shared
/// with the host: the kernel sees its present value, and the launch ends with the result in it.
class variable_binding {
public:
  /// Writes the variables' addresses into the argument block.
  variable_binding(std::span<const hcamp_variable> variables, hcamp_queue& queue, std::byte* block);

  /// Waits for the launch, if it shares any variable.
  void finish(const milestone& launch);

private:
  hcamp_queue& queue_;
  bool shares_ = false;
  std::vector<backend::transfer> results_;
  /// Launches take turns with a device's copies of shared variables.
  std::unique_lock<std::mutex> turn_;
};

/// Whether the host's own copy is the one that kernels see.
bool is_shared_with_host(const hcamp_variable& variable);

} // namespace hcamp::detail
