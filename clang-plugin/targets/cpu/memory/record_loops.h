/// \file
/// Unrolls a loop in which each thread walks along a row of its own, as in a product of a matrix
/// and a vector. The loads or stores of several iterations then merge into one record.
///
/// Expects and ensures: a normalised module of regions.
#pragma once

#include "analysis/shape_analysis.h"

namespace hcamp::compiler::cpu {

void unroll_record_loops(llvm::Module& module);

/// Whether the access is in such a loop or in what it leaves over, and its rows are distant.
bool walks_distant_row(const llvm::Instruction& access);

} // namespace hcamp::compiler::cpu
