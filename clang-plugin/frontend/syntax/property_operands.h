/// \file
/// Lets a template apply an operator to properties, as in `a.extent == b.extent` or `-v.xy`.
///
/// When Clang instantiates such an expression, it takes a property for a scalar, and looks for no
/// overload unless another operand is a class. `((void)true, a.extent)` has the property's type.
#pragma once

#include "frontend/syntax/tokens.h"

namespace hcamp::compiler {

void read_property_operands(token_list& tokens, clang::Preprocessor& preprocessor);

} // namespace hcamp::compiler
