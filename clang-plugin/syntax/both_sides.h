/// \file
/// `-E` and `-M` for a file whose kernels read other text than its host code does. A cache must see
/// both texts, and whoever compiles the output needs both, so it has them in one `#if`.
///
/// hcc runs the plugin actions `hcamp-print` and `hcamp-list` in place of Clang's own.
#pragma once

#include <clang/Basic/SourceManager.h>

namespace hcamp::compiler {

/// Whether the main file is such an output. A place in it then has a twin at another offset.
bool holds_both_sides(const clang::SourceManager& sources);

} // namespace hcamp::compiler
