#include "targets/nvptx/coarsening/coarsen.h"

#include "lowering/launch_shape.h"
#include "targets/nvptx/coarsening/cost_model.h"
#include "targets/nvptx/coarsening/wide_accesses.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include <numeric>

namespace hcamp::compiler::nvptx {
namespace {

unsigned largest_factor(const kernel_interface& interface, unsigned axis) {
  constexpr unsigned most = 8;
  constexpr unsigned warp_threads = 32;
  if (!interface.has_fixed_tile())
    return interface.is_tiled() ? most / 2 : most;
  const unsigned room = std::bit_floor(interface.most_tile_threads() / warp_threads);
  return std::gcd(std::clamp(room, 1U, most), interface.tile[axis]);
}

} // namespace

coarsening coarsen(kernel_module& kernel, const kernel_interface& interface) {
  if (interface.exchanges_in_wavefronts || interface.is_in_wavefronts)
    return {};
  // Rows share most: what a matrix product or a stencil reads for one, it reads for the next.
  coarsening plan{.axis = interface.rank > 1 && interface.tile[1] != 1 ? 1U : 0U};
  launch_shape launch(*kernel.body, interface);
  llvm::Value* const tile_size = launch.tile_size(plan.axis);
  const axis_analysis threads(*kernel.body, plan.axis);

  unsigned most = largest_factor(interface, plan.axis);
  llvm::SmallVector<llvm::Instruction*> streams;
  if (!interface.is_tiled() && plan.axis == 0 && threads.can_interleave())
    streams = find_streams(threads);
  for (llvm::Instruction* access : streams)
    most = std::min(most, widest_access_bytes / bytes_of_access(*access));
  plan.factor = threads_to_interleave(threads, most);
  if (plan.factor == 1)
    return {};

  if (!streams.empty())
    plan.alignment_test = &add_alignment_test(streams, plan.factor);
  llvm::Value* step = launch.CreateUDiv(tile_size, launch.getInt32(plan.factor));
  if (!interface.is_tiled()) {
    llvm::ValueToValueMapTy twins;
    plan.single = llvm::CloneFunction(kernel.body, twins);
    step = launch.getInt32(plan.runs_neighbours(interface) ? 1 : HCAMP_UNTILED_BLOCK_THREADS);
  }
  merge_accesses(streams, interleave(threads, plan.factor, *step));
  return plan;
}

} // namespace hcamp::compiler::nvptx
