/// \file
/// Code that settles the usual accesses within the kernel, as the runtime's shadow would.
#pragma once

#include "targets/checked/accesses.h"

#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler::checker {

/// The hcamp_check_flags for an access to what may be global memory. 0 if it can have no shortcut.
std::uint32_t shortcut_flags(const memory_access& access);

// Both leave the builder in a block that runs only if the runtime must be asked.

/// `flags` is not 0. `base` is null if it is the same throughout a launch.
void add_global_shortcut(llvm::IRBuilder<>& builder, const memory_access& access,
                         std::uint32_t flags, std::uint32_t site, llvm::Value* base);

/// `start` is that of the tile's variables, or null if the access is known to be in bounds.
void add_tile_shortcut(llvm::IRBuilder<>& builder, const memory_access& access, llvm::Value* start);

} // namespace hcamp::compiler::checker
