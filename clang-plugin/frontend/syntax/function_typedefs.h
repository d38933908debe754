/// \file
/// A function that is declared through a typedef has the typedef's restriction, as in
/// `typedef int step() restrict(amp); struct walker { step next; };`.
#pragma once

#include "frontend/syntax/specifiers.h"

namespace hcamp::compiler {

/// Writes the restriction out after each such name. A typedef lasts until its braces close.
void apply_function_typedefs(marked_tokens& file);

} // namespace hcamp::compiler
