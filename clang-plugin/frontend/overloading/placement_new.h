/// \file
/// Lets restrict(amp) code use the library's placement `new`, unless the program has its own.
#pragma once

#include "frontend/ast/parser_hook.h"
#include "frontend/syntax/tokens.h"

namespace hcamp::compiler {

std::unique_ptr<parser_hook> allow_placement_new(clang::Sema& sema, const token_list& tokens);

} // namespace hcamp::compiler
