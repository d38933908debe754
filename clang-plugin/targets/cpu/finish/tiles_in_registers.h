/// \file
/// Where unrolled code reaches a small array only at fixed places, the array becomes registers. A
/// masked store is then a blend, and a load across two stores a shuffle, which need not wait.
///
/// Expects: an optimised entry whose scratch objects are locals.
#pragma once

#include "targets/cpu/isa/instruction_set.h"

namespace hcamp::compiler::cpu {

/// Some of it is spilled, but as whole registers.
constexpr unsigned most_bytes_in_registers = 2048;

void keep_tiles_in_registers(llvm::Function& entry, const instruction_set& processor);

} // namespace hcamp::compiler::cpu
