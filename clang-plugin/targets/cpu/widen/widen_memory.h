/// \file
/// Widens loads, stores and prefetches, by the shape of their address.
///
/// Adjacent addresses become plain vector accesses, and small strides accesses and shuffles.
/// patterned_access.h and scattered_access.h take the rest. An inactive lane never touches memory.
#pragma once

#include "analysis/shape_analysis.h"
#include "targets/cpu/widen/wide_access.h"

namespace hcamp::compiler::cpu {

/// For a load or store that is neither atomic nor volatile. Gives the loaded value.
llvm::Value* widen_access(const wide_access& access, const shape_analysis& shapes,
                          value_lookup values_of);

/// Fetches each cache line that the lanes' addresses span, if they are close together.
void widen_prefetch(wide_builder& builder, const llvm::Instruction& prefetch,
                    const lane_values& addresses, shape address);

} // namespace hcamp::compiler::cpu
