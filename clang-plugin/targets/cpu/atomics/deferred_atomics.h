/// \file
/// Collects atomic updates of global memory in a worker's own table, and applies each address's
/// total when the box is done. Cores then do not fight over a counter or a histogram's bins.
///
/// That is sound if no thread can tell: all such updates are one integer operation whose result
/// is unused, no thread touches global memory in any other way after its first, and the totals are
/// applied in the order that the updates must keep.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::cpu {

/// Expects: a thread function in which atomics on tile memory have single-thread scope.
void mark_deferrable_atomics(llvm::Function& body);

/// Expects: an entry into which the widened regions have been inlined.
void defer_marked_atomics(llvm::Function& entry);

} // namespace hcamp::compiler::cpu
