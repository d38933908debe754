/// \file
/// Replaces a masked store to scratch memory with a load, a blend and a whole store.
///
/// AVX2's masked store takes some AMD processors many times as long as those three. Writing back
/// the inactive lanes' elements is safe only here, in memory that no other worker touches.
///
/// Expects: an optimised entry, whose scratch memory has at least `scratch_bytes`.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::cpu {

void blend_scratch_stores(llvm::Function& entry, std::uint64_t scratch_bytes);

} // namespace hcamp::compiler::cpu
