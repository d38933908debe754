/// \file
/// The `annotate` strings by which the headers and the rewritten syntax speak to the plugin.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace hcamp::compiler::annotation {

constexpr llvm::StringLiteral array = "hcamp.array";
constexpr llvm::StringLiteral view = "hcamp.view";
constexpr llvm::StringLiteral texture = "hcamp.texture";
constexpr llvm::StringLiteral accelerator_variable = "hcamp.accelerator_variable";
constexpr llvm::StringLiteral inferred = "hcamp.inferred"; ///< `restrict(auto)`
constexpr llvm::StringLiteral kernel = "hcamp.kernel";
constexpr llvm::StringLiteral tile_static = "hcamp.tile_static";
/// These are on the class of a kernel's index. See kernel_interface.
constexpr llvm::StringLiteral has_all_barriers = "hcamp.has_all_barriers";
constexpr llvm::StringLiteral for_cpus = "hcamp.for_cpus";
constexpr llvm::StringLiteral for_gpus = "hcamp.for_gpus";

} // namespace hcamp::compiler::annotation

namespace hcamp::compiler {

/// Adds annotation::tile_static.
constexpr const char* tile_static_attribute_name = "hcamp_tile_static";

} // namespace hcamp::compiler
