/// \file
/// Orders accesses with what PTX for sm_60 has: relaxed atomics and memory barriers.
#pragma once

#include <llvm/IR/Function.h>

#include <string>

namespace hcamp::compiler::nvptx {

/// Orders them for a launch of any exposure, and marks what the runtime may leave out.
void lower_memory_ordering(llvm::Function& body);

/// Gives the atomics the system's scope if lower_memory_ordering has asked for it. LLVM cannot.
std::string with_system_scope(std::string ptx);

} // namespace hcamp::compiler::nvptx
