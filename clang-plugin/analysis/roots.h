/// \file
/// What an address is one offset away from. origins.h also follows pointers through memory.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <optional>

namespace llvm {
class DataLayout;
class Value;
} // namespace llvm

namespace hcamp::compiler {

/// What the address is computed from by offsets alone.
const llvm::Value* without_offsets(const llvm::Value* address);

/// The variables, and the pointers from elsewhere, of which the address is one plus an offset.
llvm::SmallVector<const llvm::Value*> roots_of(const llvm::Value* address);

/// Whether the root is a tile_static variable or the start of the tile's memory.
bool is_tile_memory(const llvm::Value* root);

/// The size of a local, tile_static or constant variable, and 0 for any other root.
std::uint64_t variable_bytes(const llvm::Value& root, const llvm::DataLayout& layout);

/// Where the argument block holds the value, if it is loaded from there.
std::optional<std::int64_t> place_in_block(const llvm::Value* value);

} // namespace hcamp::compiler
