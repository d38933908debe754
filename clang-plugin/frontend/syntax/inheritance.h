/// \file
/// In C++ AMP, a lambda or a member of a local class that has no restriction takes that of the
/// function around it (specification 2.2.1). This writes those restrictions out.
#pragma once

#include "frontend/syntax/specifiers.h"

namespace hcamp::compiler {

/// A lambda in constexpr code or in the host code of a system header stays unmarked, and so serves
/// both sides.
void add_inherited_restrictions(marked_tokens& file, const clang::SourceManager& sources);

} // namespace hcamp::compiler
