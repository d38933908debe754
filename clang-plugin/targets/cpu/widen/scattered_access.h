/// \file
/// Widens a load or store whose lanes' addresses follow no stride.
///
/// Records are moved whole and transposed. The rest are gathers and scatters.
#pragma once

#include "targets/cpu/widen/wide_access.h"

namespace hcamp::compiler::cpu {

/// Gives the loaded value.
llvm::Value* widen_scattered(const wide_access& access, llvm::Value* addresses);

} // namespace hcamp::compiler::cpu
