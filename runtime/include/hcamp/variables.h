/// \file
/// The runtime's C interface for `[[hc]]` variables, of which each accelerator has its own copy.
#pragma once

#include <hcamp/runtime.h>

#pragma GCC visibility push(default)
extern "C" {

/// An object file that defines such variables calls these when it is loaded and unloaded.
void hcamp_register_variables(const hcamp_variable* variables, uint32_t count);
void hcamp_unregister_variables(const hcamp_variable* variables, uint32_t count);

/// The address of the device's copy. `name` is qualified by its namespaces, as in "ns::table".
hcamp_status hcamp_variable_find(hcamp_device* device, const char* name, void** address);
}
#pragma GCC visibility pop
