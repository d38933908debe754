#include "targets/cpu/plan/plan.h"

#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace hcamp::compiler::cpu {

std::string describe(const region_plan& plan, const instruction_set& processor) {
  if (!plan.reason_for_scalar.empty())
    return "runs one thread at a time: " + plan.reason_for_scalar.str();
  if (plan.wavefronts)
    return "runs a whole wavefront at a time on " + processor.machine->getTargetCPU().str();
  const auto [in_row, rows] = plan.block.value_or(lane_group{plan.lanes});
  return llvm::formatv(
      "runs {0}{1} at a time on {2}{3}{4}", rows > 1 ? std::to_string(rows) + " rows of " : "",
      in_row > 1 ? std::to_string(in_row) + " threads" : "one thread",
      processor.machine->getTargetCPU(),
      plan.turns != nullptr       ? ", in groups that take turns at its loop"
      : plan.block && rows == 1   ? ", column by column"
      : !plan.panel.loads.empty() ? ", and loads what its rows share once"
                                  : "",
      plan.bound.evaluate != nullptr ? ", and skips those that its guard excludes" : "");
}

llvm::raw_ostream& operator<<(llvm::raw_ostream& stream, const region_plan& plan) {
  const auto line = [&](llvm::StringRef name, const auto& value) {
    if (value)
      stream << ";   " << name << ": " << value << '\n';
  };
  line("runs once", plan.runs_once);
  line("scalar cost", std::lround(plan.cost.scalar));
  line("vector cost", std::lround(plan.cost.vector));
  constexpr std::array movements = {"shared accesses",   "adjacent accesses", "accesses in pieces",
                                    "shuffled accesses", "strided accesses",  "scattered accesses",
                                    "atomic accesses"};
  for (const auto& [name, count] : llvm::zip_equal(movements, plan.cost.accesses))
    line(name, count);
  line("rows in a block", plan.block ? plan.block->rows : 0);
  line("lanes in a block's row", plan.block ? plan.block->row_lanes : 0);
  line("loads from a panel", plan.panel.loads.size());
  line("lanes", plan.has_full_groups ? plan.lanes : 0);
  line("unrolled groups", plan.unrolled_groups);
  line("lanes in a rest", plan.rest_lanes);
  line("longest scalar row", plan.longest_narrow_row);
  line("bounds its rows", plan.bound.evaluate != nullptr);
  line("has an interior", plan.interior_length != nullptr);
  line("runs in bands", plan.has_bands);
  line("has groups for borders", plan.has_border_groups);
  line("takes turns", plan.turns != nullptr);
  line("aligns its rows", plan.stream.aligned != nullptr);
  line("streamed stores", plan.stream.stores.size());
  line("prefetches", plan.prefetches.size());
  return stream;
}

} // namespace hcamp::compiler::cpu
