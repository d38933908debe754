/// \file
/// Widens loads, stores and atomics, by the shape of their address.
///
/// Adjacent addresses become plain vector accesses, small strides loads and shuffles, and the
/// rest gathers and scatters. An inactive lane never touches memory.
#pragma once

#include "lowering/shape.h"
#include "targets/cpu/wide_builder.h"

namespace hcamp::compiler::cpu {

/// For a load or store that is neither atomic nor volatile. Gives the loaded value.
llvm::Value* widen_access(wide_builder& builder, const llvm::Instruction& access,
                          llvm::ArrayRef<lane_values> operands, shape address, llvm::Value* mask);

llvm::Value* widen_atomic(wide_builder& builder, const llvm::AtomicRMWInst& atomic,
                          llvm::ArrayRef<lane_values> operands, llvm::Value* mask);

} // namespace hcamp::compiler::cpu
