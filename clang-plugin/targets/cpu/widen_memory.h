/// \file
/// Widens loads, stores and prefetches, by the shape of their address.
///
/// Adjacent addresses become plain vector accesses, and small strides accesses and shuffles.
/// scattered_access.h takes the rest. An inactive lane never touches memory.
#pragma once

#include "lowering/shape.h"
#include "targets/cpu/wide_builder.h"

namespace hcamp::compiler::cpu {

/// For a load or store that is neither atomic nor volatile. Gives the loaded value.
llvm::Value* widen_access(wide_builder& builder, const llvm::Instruction& access,
                          llvm::ArrayRef<lane_values> operands, shape address, llvm::Value* mask);

/// Fetches each cache line that the lanes' addresses span, if they are close together.
void widen_prefetch(wide_builder& builder, const llvm::Instruction& prefetch,
                    const lane_values& addresses, shape address);

} // namespace hcamp::compiler::cpu
