/// \file
/// Which types are amp-compatible (specification 2.4.1), through bases, members and elements.
#pragma once

#include "frontend/rules/amp/referee.h"

#include <clang/AST/Type.h>

namespace hcamp::compiler {

enum class type_use {
  variable, ///< A local variable, a parameter, a result or a cast: may be a pointer or reference.
  tile_static, ///< Holds plain data, and so no container.
  element      ///< Of an array or array_view: plain data of a size that is a multiple of 4.
};

/// The first fault in the type. It lacks only its place, subject and function.
std::optional<violation> find_type_fault(clang::QualType type, type_use use,
                                         const clang::ASTContext& context);

} // namespace hcamp::compiler
