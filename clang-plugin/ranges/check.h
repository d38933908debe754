/// \file
/// Keeps each access of a kernel within the view, array or variable that its address came from.
///
/// Most indices follow from the thread's position and from captured integers, so a launch can prove
/// them in range for all threads at once. The kernel then tests only the other indices, and gets a
/// fallback that tests them all, for launches at which the proof fails.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::ranges {

/// Expects: a flat kernel that has not been simplified yet.
void prepare_range_checks(kernel_module& kernel);

struct fallback {
  kernel_module kernel;
  kernel_interface interface;
};

/// Expects: a prepared kernel that reads its argument block and its launch's shape.
std::optional<fallback> check_ranges(kernel_module& kernel, kernel_interface& interface,
                                     bool optimises);

/// For code that gets no range checks: removes what the headers do for them.
void drop_range_notices(llvm::Module& module);

} // namespace hcamp::compiler::ranges
