/// \file
/// Each tile of a group has scratch memory of its own, `pitch` bytes after the one before. While
/// the tiles run side by side, each square of that memory, a register from every tile, is
/// transposed in place. The same word of all tiles is then one vector.
#pragma once

#include "targets/cpu/widen/wide_builder.h"

namespace hcamp::compiler::cpu {

struct interleaving {
  /// `start` lies in the first tile. Lanes from `tiles` on get a copy of that tile's words.
  void transpose(wide_builder& builder, llvm::Value* start, llvm::Value* bytes,
                 llvm::Value* tiles) const;

  /// Makes the function's accesses to the first tile's memory go to that of tile number `lane`.
  /// Gives their offsets, which do not depend on the lane.
  std::vector<llvm::Value*> redirect(llvm::Function& function, llvm::Value* lane) const;

  unsigned lanes;
  std::uint64_t pitch;
};

/// Whether such an access takes whole words, or stays within one.
bool can_interleave(llvm::Type* type, llvm::Align alignment, const llvm::DataLayout& layout);

} // namespace hcamp::compiler::cpu
