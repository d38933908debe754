/// \file
/// Widens an atomic update. Lanes that share an address combine their values first, if the result
/// is unused or the update is a sum. In a worker's own memory, neighbouring elements are updated as
/// a vector, and a few bins are counted by comparisons. The rest runs lane by lane.
#pragma once

#include "targets/cpu/widen/wide_builder.h"

namespace hcamp::compiler::cpu {

llvm::Value* widen_atomic(wide_builder& builder, const llvm::AtomicRMWInst& atomic,
                          llvm::ArrayRef<lane_values> operands, llvm::Value* mask);

} // namespace hcamp::compiler::cpu
