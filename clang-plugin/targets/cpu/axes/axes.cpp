#include "targets/cpu/axes/axes.h"

#include "ir/llvm_passes.h"
#include "ir/passes.h"
#include "lowering/tile_memory.h"

#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::cpu {

launch_axes choose_axes(llvm::Function& body, kernel_interface& interface) {
  llvm::Module& module = *body.getParent();
  const auto tidy = [&] {
    run_passes(module, "function(early-cse,simplifycfg,instcombine,adce)");
    normalise_control_flow(module);
  };
  launch_axes axes;
  // A thread that waits for another tile counts on the order of tiles.
  if (llvm::any_of(llvm::instructions(body),
                   [](const llvm::Instruction& instruction) {
                     return instruction.isVolatile() ||
                            (instruction.isAtomic() && !instruction.use_empty());
                   }) ||
      !tile_variables(module).empty() ||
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
  const auto attempt = [&](pass which, launch_axes::rows source, const auto& work) {
    run(which, module, [&] {
      llvm::Function* const row_length = interface.rank == 1 ? work() : nullptr;
      if (row_length == nullptr)
        return;
      axes.row_length = row_length;
      axes.source = source;
      interface.rank = 2;
      tidy();
    });
  };
  attempt(pass::flat_rows, launch_axes::rows::of_flat_index, [&] { return cut_into_rows(body); });
  attempt(pass::spread_loop, launch_axes::rows::of_loop,
          [&] { return spread_loop(body, interface); });
  return axes;
}

} // namespace hcamp::compiler::cpu
