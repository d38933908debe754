/// \file
/// Decides how many of a kernel's threads one hardware thread should run.
#pragma once

#include "targets/nvptx/coarsening/axis_analysis.h"

namespace hcamp::compiler::nvptx {

/// A power of two, at most `most`. Gives 1 if nothing would be gained.
unsigned threads_to_interleave(const axis_analysis& threads, unsigned most);

/// Whether threads spend different times in a loop that mostly computes. Those of a compact patch
/// then wait less for each other than those of a row.
bool has_uneven_work(const axis_analysis& threads);

} // namespace hcamp::compiler::nvptx
