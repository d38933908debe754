/// \file
/// Takes the thread's position out of comparisons that have it on both sides. Then a loop such as
/// `for (int i = x - radius; i <= x + radius; ++i)` is seen to end at once for all threads.
///
/// Expects and ensures: a normalised region.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::cpu {

void compare_offsets(llvm::Function& region);

} // namespace hcamp::compiler::cpu
