/// \file
/// hc gives a tile's sizes at run time, but most programs write constants right at the launch.
#pragma once

#include <clang/AST/DeclCXX.h>

namespace hcamp::compiler {

/// In the order of the dimensions. Empty unless the closure provably has one launch, of that shape.
llvm::SmallVector<int> written_tile_sizes(const clang::CXXRecordDecl& closure, unsigned rank);

} // namespace hcamp::compiler
