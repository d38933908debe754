/// \file
/// Finds the work that vector code would not speed up.
#pragma once

#include <llvm/IR/Function.h>

namespace hcamp::compiler::cpu {

/// Gives the reason if the region is better off running one thread at a time.
std::optional<llvm::StringRef> reason_to_stay_scalar(llvm::Function& region);

/// Whether the thread function spends its time on atomic operations that run lane by lane.
bool is_mostly_atomics(llvm::Function& body);

/// Rows of up to this many threads take less time one by one than as a partial vector.
unsigned longest_scalar_row(llvm::Function& region);

} // namespace hcamp::compiler::cpu
