/// \file
/// Reads and writes neighbouring bytes with one instruction: the members of a record, and the
/// elements of interleaved threads or of a loop's unrolled iterations.
#pragma once

#include "targets/nvptx/coarsening/interleave.h"

namespace hcamp::compiler::nvptx {

/// The size of an element, if the address lies in a view. Otherwise 0.
unsigned element_bytes_at(const llvm::Value* address, const kernel_interface& interface);

/// Gives what a launch must meet for the wide accesses to be aligned.
std::vector<requirement> merge_accesses(llvm::Function& body, const kernel_interface& interface,
                                        const mapping& plan, const thread_copies& copies);

} // namespace hcamp::compiler::nvptx
