/// \file
/// Makes the scratch memory for large local arrays follow the size of the launch's tiles.
///
/// All other locals get a place for each thread that a tile may have, which is 1,024 if its size is
/// given at run time. These instead lie behind the dynamic tile memory, one thread's after
/// another's.
///
/// Expects: a thread function.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::cpu {

/// Gives the bytes that each thread of a tile needs there.
std::uint64_t place_large_locals(llvm::Function& body, const kernel_interface& interface);

} // namespace hcamp::compiler::cpu
