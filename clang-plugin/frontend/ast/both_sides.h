/// \file
/// The output of `-E` for a file whose kernels read other text than its host code does. A cache
/// must see both texts, and whoever compiles the output needs both, so it has them in one `#if`.
#pragma once

#include <clang/Basic/SourceManager.h>

namespace hcamp::compiler {

constexpr llvm::StringLiteral host_side_opener =
    "#ifndef __HCC_ACCELERATOR__ /* hcc: the text for the host, and then that for kernels */\n";

/// Whether the main file is such an output. A place in it then has a twin at another offset.
inline bool holds_both_sides(const clang::SourceManager& sources) {
  return sources.getBufferData(sources.getMainFileID())
      .split('\n')
      .second.starts_with(host_side_opener);
}

} // namespace hcamp::compiler
