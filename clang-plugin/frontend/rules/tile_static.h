/// \file
/// Where `tile_static` may be written, in both dialects.
#pragma once

#include "frontend/ast/survey.h"
#include "ir/options.h"

namespace hcamp::compiler {

/// Also strips each accepted variable of its constructor and destructor, which do not run.
void check_tile_static_variables(const survey& code, const options& settings);

} // namespace hcamp::compiler
