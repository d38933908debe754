/// \file
/// Regroups a chain such as `x > 0 && y > 0 && x < w && y < h`, so that the terms that neighbouring
/// threads share are tested once for them all, and the others do not depend on them.
#pragma once

#include "analysis/shape_analysis.h"

namespace hcamp::compiler {

/// `position` says how the function's inputs differ between neighbouring threads.
void group_shared_tests(llvm::Function& function, shape_map position);

} // namespace hcamp::compiler
