/// \file
/// Finds what the address of an access is derived from.
///
/// Expects: a flat kernel with markers, whose pointers are in registers.
#pragma once

#include "analysis/roots.h"
#include "targets/checked/markers.h"

#include <llvm/ADT/SetVector.h>

namespace hcamp::compiler::checker {

/// The elements that an address lies in, innermost first, as far as no arithmetic has left them.
struct element_path {
  explicit element_path(llvm::Value* address);

  llvm::SmallVector<marker> elements;
  llvm::PHINode* choice = nullptr; ///< If the path ends in one, as for `flag ? a[i] : b[i]`.
};

/// As in analysis/roots.h, and through markers.
llvm::SmallSetVector<llvm::Value*, 4> roots_of(llvm::Value* address);

/// Computes at run time which root an address has.
class origin_builder {
public:
  struct origin {
    llvm::Value* base;
    llvm::Value* bytes; ///< As by variable_bytes.
  };

  explicit origin_builder(const llvm::DataLayout& layout) : layout_(layout) {}

  origin origin_of(llvm::Value* address);

private:
  const llvm::DataLayout& layout_;
  llvm::DenseMap<llvm::Value*, origin> choices_;
};

} // namespace hcamp::compiler::checker
