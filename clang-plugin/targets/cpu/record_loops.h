/// \file
/// Unrolls a loop in which each thread walks along a row of its own, as in a product of a matrix
/// and a vector. The loads of several iterations then merge into one record.
///
/// Expects and ensures: a normalised module of regions.
#pragma once

namespace llvm {
class Loop;
class Module;
} // namespace llvm

namespace hcamp::compiler::cpu {

void unroll_record_loops(llvm::Module& module);

/// Whether the loop was unrolled in that way, and its rows do not share cache lines.
bool walks_distant_rows(const llvm::Loop* loop);

} // namespace hcamp::compiler::cpu
