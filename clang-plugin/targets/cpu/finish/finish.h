/// \file
/// The passes around LLVM's optimiser. Each expects an entry into which the regions have been
/// inlined.
#pragma once

#include "targets/cpu/isa/instruction_set.h"
#include "targets/cpu/thread/scratch_memory.h"

namespace hcamp::compiler::cpu {

/// Lets the optimiser tell the objects in the scratch memory apart, and know that they end with the
/// call, by making each a local variable for as long as it runs.
void with_scratch_as_locals(llvm::Function& entry, const scratch_layout& layout,
                            llvm::function_ref<void()> optimise);

/// Some of it is spilled, but as whole registers.
constexpr unsigned most_bytes_in_registers = 2048;
/// Where unrolled code reaches such a local only at fixed places, it becomes registers. A masked
/// store is then a blend, and a load across two stores a shuffle, which need not wait.
void keep_tiles_in_registers(llvm::Function& entry, const instruction_set& processor);

/// AVX2's masked store takes some AMD processors many times as long as a load, a blend and a whole
/// store. Those are safe only in the scratch memory, which no other worker touches.
void blend_scratch_stores(llvm::Function& entry, std::uint64_t scratch_bytes);

/// Keeps masks as vectors of integers. Without mask registers, the back end would pack a mask into
/// bytes wherever it crosses a block or is combined with another. The optimiser would undo this.
void promote_masks(llvm::Function& function, unsigned register_lanes);

} // namespace hcamp::compiler::cpu
