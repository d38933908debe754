/// \file
/// The rules for `tile_static` variables.
#pragma once

#include "options.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace hcamp::compiler {

/// Reports each one that is no local of kernel code, has an initialiser or is copied by a lambda.
/// The others lose their constructor and destructor, which every thread of a tile would run.
void check_tile_static_variables(clang::ASTContext& context, const options& settings);

} // namespace hcamp::compiler
