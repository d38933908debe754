/// \file
/// Drops the mask of a load that lies within the scratch memory in every lane.
///
/// The load then need not wait for its mask, and can take its data from a store just before it.
///
/// Expects: an optimised entry, whose scratch memory has at least `scratch_bytes`.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::cpu {

void unmask_scratch_loads(llvm::Function& entry, std::uint64_t scratch_bytes);

} // namespace hcamp::compiler::cpu
