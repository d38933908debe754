/// \file
/// What a region costs each thread, run one at a time and side by side, by isa/costs.h.
#pragma once

#include "targets/cpu/thread/region_analysis.h"

namespace hcamp::compiler::cpu {

/// How a group of lanes reaches its elements, from the cheapest on.
enum class movement : std::uint8_t {
  shared,
  adjacent,
  in_pieces,
  shuffled,
  strided,
  scattered,
  atomic
};

struct estimate {
  double scalar = 0;
  double vector = 0;
  double latency = 0; ///< What its loops take at least, however few lanes run.
  std::array<unsigned, llvm::to_underlying(movement::atomic) + 1> accesses{}; ///< By movement.
};

estimate estimate_region(region_analysis& analysis, const instruction_set& processor);

/// How long the instruction keeps one that needs its result waiting.
double latency_of(const llvm::Instruction& instruction, const cost_table& costs);

bool is_math_call(const llvm::Instruction& instruction);

} // namespace hcamp::compiler::cpu
