/// \file
/// The `annotate` strings by which the headers and the rewritten syntax speak to the plugin.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace hcamp::compiler::annotation {

constexpr llvm::StringLiteral array = "hcamp.array";
constexpr llvm::StringLiteral view = "hcamp.view";
constexpr llvm::StringLiteral kernel = "hcamp.kernel";
constexpr llvm::StringLiteral tile_static = "hcamp.tile_static";

} // namespace hcamp::compiler::annotation
