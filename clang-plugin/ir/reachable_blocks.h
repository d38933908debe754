/// \file
/// Copies a part of a function, in time that depends on the size of the part alone.
#pragma once

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace hcamp::compiler {

/// Gives a new function of the same type, which begins with `start`. No edge may lead to that
/// block, and only phis may use values of the blocks that are left out.
llvm::Function& copy_reachable_blocks(llvm::BasicBlock& start);

} // namespace hcamp::compiler
