/// \file
/// Errors of Clang's that the original compilers did not give, in code that is never emitted.
///
/// - Clang 19 checks what a class template's member does with the other members as soon as it
///   reads the template. Such a fault is a warning here, and an error once the member is used.
/// - A `tile_static` variable is never constructed, so its class needs no default constructor.
#pragma once

#include "frontend/ast/parser_hook.h"

namespace hcamp::compiler {

std::unique_ptr<parser_hook> excuse_errors(clang::Sema& sema);

} // namespace hcamp::compiler
