/// \file
/// Gives the accesses to tile memory that lie a constant apart one address to start from, since an
/// instruction adds a constant for nothing. LLVM does so only where it can rule out an overflow,
/// but the low 32 bits of an offset are enough to tell a place in tile memory.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::nvptx {

void share_tile_addresses(llvm::Function& entry);

} // namespace hcamp::compiler::nvptx
