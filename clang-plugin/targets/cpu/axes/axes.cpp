#include "targets/cpu/axes/axes.h"

#include "analysis/polling.h"
#include "ir/llvm_passes.h"
#include "ir/passes.h"
#include "lowering/tile_memory.h"

namespace hcamp::compiler::cpu {

launch_axes choose_axes(llvm::Function& body, kernel_interface& interface) {
  llvm::Module& module = *body.getParent();
  const auto tidy = [&] {
    run_passes(module, "function(early-cse,simplifycfg,instcombine,adce)");
    normalise_control_flow(module);
  };
  launch_axes axes;
  // A thread that waits for another tile counts on the order of tiles.
  if (may_wait(body) || !tile_variables(module).empty() ||
      primitive::first_call_of(module, primitive::dynamic_tile_memory) != nullptr)
    return axes;
  if (interface.is_tiled())
    run(pass::joined_tiles, module, [&] {
      run_passes(module, "function(early-cse)");
      axes.joins_tiles = join_tiles(body, interface);
      if (axes.joins_tiles)
        tidy();
    });
  if (interface.is_tiled() || interface.is_fallback)
    return axes;

  normalise_control_flow(module);
  if (interface.rank > 1)
    run(pass::swapped_axes, module, [&] { axes.lane_axis = swap_axes(body, interface.rank); });
  else
    run(pass::flat_rows, module, [&] {
      axes.row_length = cut_into_rows(body);
      if (axes.row_length == nullptr)
        return;
      interface.rank = 2;
      tidy();
    });
  return axes;
}

} // namespace hcamp::compiler::cpu
