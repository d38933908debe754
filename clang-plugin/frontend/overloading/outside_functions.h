/// \file
/// Chooses the side of expressions that stand outside function bodies. Clang would let each pass
/// prefer its own overloads there.
///
/// - A trailing return type has the restriction of its function.
/// - In C++ AMP, a `decltype` in a local class has that of the function around it, and any other
///   prefers the host's overloads.
/// - A type trait weighs all unmarked functions alike, wherever it is first used.
#pragma once

#include "frontend/ast/parser_hook.h"
#include "frontend/syntax/tokens.h"
#include "ir/options.h"

namespace hcamp::compiler {

/// Takes rewritten tokens, in which such a function's attributes stand before its `auto`.
std::unique_ptr<parser_hook> choose_sides_outside_functions(clang::Sema& sema,
                                                            const token_list& tokens,
                                                            const options& settings);

} // namespace hcamp::compiler
