/// \file
/// A 32-bit Windows program could keep an address in a `long`. Here that would lose half of it.
#pragma once

#include <clang/AST/ASTContext.h>

namespace hcamp::compiler::msvc {

/// Refuses each cast of a pointer to `long` whose result may need the lost bits.
void check_pointer_casts(clang::ASTContext& context);

} // namespace hcamp::compiler::msvc
