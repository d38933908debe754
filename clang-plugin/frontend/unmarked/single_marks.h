/// \file
/// In hc, `[[hc, cpu]]` on one declaration of a function holds for those that have no mark. Since
/// a definition outside its class adds no overload, `[[hc]]` alone does the same for a member.
///
/// Clang would see two functions. So while it reads a declarator, the earlier functions of that
/// name get the new one's marks.
#pragma once

#include "frontend/ast/parser_hook.h"
#include "frontend/syntax/tokens.h"

namespace hcamp::compiler {

/// Takes rewritten tokens.
std::unique_ptr<parser_hook> spread_single_marks(clang::Sema& sema, const token_list& tokens);

} // namespace hcamp::compiler
