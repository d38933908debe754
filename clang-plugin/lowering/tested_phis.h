/// \file
/// A search leaves its loop with a counter, only to ask whether that reached the end. Threads leave
/// at different times, so each would need a counter of its own. This asks before they leave, where
/// they still agree, and each thread keeps one bit.
///
/// Expects: a normalised function. Ensures: the same.
#pragma once

#include "analysis/shape_analysis.h"

namespace hcamp::compiler {

void test_before_joins(const control_flow& flow, const shape_analysis& shapes);

} // namespace hcamp::compiler
