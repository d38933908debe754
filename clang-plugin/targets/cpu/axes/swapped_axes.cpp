#include "targets/cpu/axes/axes.h"

namespace hcamp::compiler::cpu {

unsigned swap_axes(llvm::Function& body, unsigned rank) {
  const region_analysis analysis(body);
  unsigned best = 0;
  std::ptrdiff_t fewest = 0;
  for (unsigned axis = 0; axis < std::min<unsigned>(rank, HCAMP_AXES); ++axis) {
    const shape_analysis shapes(analysis.flow, {{body.getArg(thread_x + axis), shape::linear(1)}});
    const auto distant = llvm::count_if(analysis.accesses(), [&](const access& each) {
      return each.is_global && are_rows_distant(shapes.of(each.address));
    });
    const bool writes_rows = llvm::any_of(analysis.accesses(), [&](const access& each) {
      return each.is_global && each.writes() && shares_lines(shapes.of(each.address));
    });
    if (axis == 0 || (writes_rows && distant < fewest))
      std::tie(best, fewest) = std::pair(axis, distant);
  }
  llvm::Argument* const x = body.getArg(thread_x);
  llvm::Argument* const other = body.getArg(thread_x + best);
  const auto uses_of_x = llvm::to_vector(llvm::make_pointer_range(x->uses()));
  if (best != 0)
    other->replaceAllUsesWith(x);
  for (llvm::Use* use : uses_of_x)
    use->set(other);
  return best;
}

} // namespace hcamp::compiler::cpu
