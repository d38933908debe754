/// \file
/// Decides how each access is kept in range: by a proof here, by a proof at each launch, or by a
/// test of its own.
///
/// Expects: a flat kernel that reads its argument block.
#pragma once

#include "analysis/kernel_ranges.h"
#include "ranges/accesses.h"

namespace hcamp::compiler::ranges {

/// Marks each access with its safety, in a way that copies of the kernel keep. Gives what a launch
/// must prove. Unless `trusts_launch` is set, that is nothing.
range_proof plan_range_checks(llvm::Function& body, const kernel_interface& interface,
                              bool trusts_launch);

safety safety_of(const access& marked);
void set_safety(const access& marked, safety found);

} // namespace hcamp::compiler::ranges
