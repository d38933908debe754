/// \file
/// Fits a region that sweeps through memory to the cache lines. A row's first threads run apart,
/// so that the other groups' vectors are aligned. In a large launch, whole lines of a view that is
/// only written then go straight to memory, which saves reading them first.
///
/// Expects: a normalised region of an untiled kernel.
#pragma once

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace hcamp::compiler::cpu {

struct stream_plan {
  /// Takes the region's parameters, and gives the number of threads from there to the start of a
  /// cache line. Null if there is nothing to gain.
  llvm::Function* lead = nullptr;
  unsigned streamed_bytes = 0; ///< For each thread, by the stores that may_stream.
};

stream_plan plan_streaming(llvm::Function& region);

/// Whether the plan lets the store bypass the caches, when the parameter `streams` says so.
bool may_stream(const llvm::Instruction& store);

} // namespace hcamp::compiler::cpu
