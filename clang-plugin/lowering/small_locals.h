/// \file
/// Where threads pick different elements of a small local array, each access becomes a choice among
/// all of them. The array can then live in registers, and vector code needs no gather or scatter.
///
/// Expects: a normalised function whose block copies are split into pieces.
#pragma once

#include "analysis/shape_analysis.h"

namespace hcamp::compiler {

/// Gives whether it found any such access. `sroa` does the rest.
bool choose_among_local_elements(const control_flow& flow, const shape_analysis& shapes);

} // namespace hcamp::compiler
