/// \file
/// Gives a checked kernel the order among its threads that the unchecked one has.
///
/// Expects: a flat kernel with markers and no checks yet.
/// Ensures: if the unchecked kernel has any step, each access to tile memory follows one, and with
/// deputies each shared access does. Its waits are waits here too, and what they read and what ends
/// them is atomic.
#pragma once

#include "ordering/lane_order.h"

namespace hcamp::compiler::checker {

void adopt_lane_order(kernel_module& kernel, kernel_interface& interface,
                      const ordering::order_needs& needs, const options& settings);

} // namespace hcamp::compiler::checker
