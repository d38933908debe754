/// \file
/// Chooses which threads of a region run side by side.
#pragma once

#include "targets/cpu/thread/region_analysis.h"
#include "targets/cpu/widen/wide_builder.h"

namespace hcamp::compiler::cpu {

/// A power of two. Several registers a value keep the arithmetic units busy while one result
/// waits for another, as long as the busiest loop's values still fit the registers.
/// `row` is the number of threads along x, which is all that lanes can span.
unsigned choose_lanes(const region_analysis& analysis, const region_analysis& with_borders,
                      unsigned row, const instruction_set& processor);

/// A group that spans some of `rows` rows, if that is better: because the rows load the same data,
/// because one is too short to fill the registers, or because a square of threads diverges less.
/// Such groups run down the columns first, so a transposed access gets one of a single row.
std::optional<lane_group> choose_block(const region_analysis& analysis, unsigned row, unsigned rows,
                                       bool has_panel, const instruction_set& processor);

} // namespace hcamp::compiler::cpu
