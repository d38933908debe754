/// \file
/// Keeps the meaning of code that has no restriction.
///
/// Clang takes some unmarked functions for restrict(cpu, amp): deleted and defaulted ones, and in
/// C++ AMP those that are constexpr. Left alone, these would not hide or override the others, and
/// the kernel pass would prefer them to one that fits better.
#pragma once

#include "frontend/ast/parser_hook.h"
#include "ir/options.h"

namespace hcamp::compiler {

std::unique_ptr<parser_hook> keep_unmarked_meaning(clang::Sema& sema, const options& settings);

/// Call once the function has its `= delete` or `= default`, and Clang has inferred what it can.
void settle_bodiless(clang::FunctionDecl& function);

} // namespace hcamp::compiler
