/// \file
/// Makes a debugger step through the user's lines in their order, and through no others.
#pragma once

#include "ir/users_code.h"

namespace hcamp::compiler::debug {

/// Expects: IR that is not yet inlined. Leaves an instruction at each call of a function of the
/// user's and at each of its returns, so that those lines keep some code.
void anchor_calls(llvm::Module& module, const users_code& users);

/// Gives the library's inlined code the line that calls it.
void keep_users_lines(llvm::Function& body, const users_code& users);

/// After the optimisers, which have moved the computations about. Each gets the line of the next
/// instruction that has kept its place.
void settle_lines(llvm::Function& body);

} // namespace hcamp::compiler::debug
