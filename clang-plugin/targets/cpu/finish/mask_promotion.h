/// \file
/// Keeps masks as vectors of 32-bit integers, for processors without mask registers.
///
/// Left as vectors of i1, the back end packs a mask into bytes wherever it crosses a block or is
/// combined with another, and unpacks it again for each use.
///
/// Expects: optimised code, since LLVM's optimiser would undo this.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::cpu {

void promote_masks(llvm::Function& function, unsigned register_lanes);

} // namespace hcamp::compiler::cpu
