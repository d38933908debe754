/// \file
/// Widens an access to element `i ^ distance`, the partner in a sorting network or an FFT, to a
/// plain access and a permutation.
#pragma once

#include "lowering/shape_analysis.h"
#include "targets/cpu/wide_access.h"

namespace hcamp::compiler::cpu {

struct butterfly {
  bool suits(const wide_builder& builder) const;
  /// Gives the loaded value.
  llvm::Value* widen(const wide_access& access, value_lookup values_of) const;

  const llvm::GetElementPtrInst* element;
  llvm::Value* own_index; ///< Rises by 1 along the row.
  llvm::Value* distance;  ///< Uniform.
};

std::optional<butterfly> find_butterfly(const llvm::Instruction& access,
                                        const shape_analysis& shapes);

/// Computes the address of each access that may be one in the block that uses it, so that widening
/// keeps its parts at hand there.
void localise_butterflies(llvm::Function& region);

} // namespace hcamp::compiler::cpu
