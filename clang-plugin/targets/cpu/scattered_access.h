/// \file
/// Widens a load or store whose lanes' addresses follow no stride.
///
/// `i ^ distance`, the partner in a sorting network or an FFT, becomes a plain access and a
/// permutation. Records are copied whole through a buffer. The rest are gathers and scatters.
#pragma once

#include "targets/cpu/wide_access.h"

namespace hcamp::compiler::cpu {

/// Whether the address is that of an element whose index is an exclusive or.
bool is_butterfly(const llvm::Instruction& access);

/// Gives the loaded value.
llvm::Value* widen_scattered(const wide_access& access, llvm::Value* addresses);

} // namespace hcamp::compiler::cpu
