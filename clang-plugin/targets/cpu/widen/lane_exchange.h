/// \file
/// Exchanges between the lanes of a wavefront, where those are the lanes of a group.
#pragma once

#include "targets/cpu/widen/wide_builder.h"

namespace hcamp::compiler::cpu {

/// For a call that is primitive::is_for_wavefront.
lane_values widen_exchange(wide_builder& builder, const llvm::CallInst& call,
                           llvm::ArrayRef<lane_values> operands, llvm::Value* mask);

} // namespace hcamp::compiler::cpu
