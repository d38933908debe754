/// \file
/// Programs spell the atomic updates that their library lacks as a loop that retries a
/// compare-and-exchange. This pass gives such a loop the update's own instruction, if it adds,
/// subtracts, combines bits or takes a minimum or a maximum.
///
/// Expects: a flat kernel that has not been simplified yet.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler {

void replace_retry_loops(kernel_module& kernel);

} // namespace hcamp::compiler
