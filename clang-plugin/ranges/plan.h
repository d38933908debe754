/// \file
/// Decides how each access is kept in range: by a proof here, by a proof at each launch, or by a
/// test of its own.
///
/// Expects: a flat kernel that reads its argument block.
#pragma once

#include "ranges/accesses.h"
#include "ranges/step_list.h"

namespace hcamp::compiler::ranges {

enum class safety : std::uint8_t { certain, proven_at_launch, tested };

/// Marks each access with its safety, in a way that copies of the kernel keep. Gives what a launch
/// must prove. Unless `trusts_launch` is set, that is nothing.
range_proof plan_range_checks(llvm::Function& body, const kernel_interface& interface,
                              bool trusts_launch);

safety safety_of(const access& marked);
void set_safety(const access& marked, safety found);

} // namespace hcamp::compiler::ranges
