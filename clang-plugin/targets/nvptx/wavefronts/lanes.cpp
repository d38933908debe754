#include "targets/nvptx/wavefronts/lanes.h"

#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "lowering/launch_shape.h"
#include "ordering/pauses.h"
#include "targets/nvptx/coarsening/coarsen.h"
#include "targets/nvptx/wavefronts/convergence.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/ConstantRange.h>

namespace hcamp::compiler::nvptx {
namespace {

constexpr unsigned wave_size = HCAMP_WAVEFRONT_THREADS;

/// A warp passes a barrier once, for all its lanes. So threads may miss one only by leaving at
/// once.
bool barriers_suit_warps(llvm::Function& body) {
  block_set before_barrier;
  llvm::df_iterator_default_set<const llvm::BasicBlock*> seen;
  block_set waiting;
  for (const llvm::CallInst* call : primitive::calls_of(*body.getParent(), primitive::barrier))
    if (ordering::pause_of(*call) == ordering::pause::barrier) {
      waiting.insert(call->getParent());
      for (const llvm::BasicBlock* block : llvm::inverse_depth_first_ext(call->getParent(), seen))
        before_barrier.insert(block);
    }
  const control_flow flow(body);
  const shape_analysis shapes = ordering::analyse_threads(body, flow);
  if (find_divergence(body, shapes, waiting) == divergence::any)
    return false;
  const llvm::PostDominatorTree meetings(body);
  for (llvm::BasicBlock* fork : flow.order()) {
    if (!shapes.diverges(fork) || !before_barrier.contains(fork))
      continue;
    for (llvm::BasicBlock* side : llvm::successors(fork)) {
      const llvm::BasicBlock* const end = meetings.getNode(fork)->getIDom()->getBlock();
      if (side == end || before_barrier.contains(side) || waiting.contains(fork))
        continue;
      block_list way_out = blocks_between(side, end);
      way_out.insert(side);
      if (llvm::any_of(way_out, [](const llvm::BasicBlock* block) {
            return llvm::any_of(*block, std::mem_fn(&llvm::Instruction::mayWriteToMemory));
          }))
        return false;
    }
  }
  return true;
}

void find_position_from_lane(kernel_module& kernel, const kernel_interface& interface,
                             wavefront_layout layout) {
  const auto queries = primitive::calls_of(*kernel.module, primitive::thread);
  launch_shape shape(*kernel.body, interface);
  const auto position = [&](unsigned axis, unsigned end) -> llvm::Value* {
    if (end == 1)
      return shape.getInt32(0);
    llvm::CallInst* const call =
        shape.CreateCall(kernel.module->getOrInsertFunction(primitive::thread, shape.getInt32Ty(),
                                                            shape.getInt32Ty()),
                         shape.getInt32(axis));
    call->setDoesNotAccessMemory();
    call->addRangeRetAttr(llvm::ConstantRange({32, 0}, {32, end}));
    return call;
  };
  const unsigned known = known_tile_threads(interface);
  llvm::Value* const wavefront =
      position(1, llvm::divideCeil(known != 0 ? known : HCAMP_MAX_TILE_THREADS, wave_size));
  llvm::Value* const flat = shape.CreateAdd(shape.CreateMul(wavefront, shape.getInt32(wave_size)),
                                            position(0, wave_size));

  std::array<llvm::Value*, HCAMP_AXES> local{};
  llvm::Value* rest = flat;
  llvm::Value* count = shape.getInt32(1);
  for (unsigned axis = 0; axis < HCAMP_AXES; ++axis) {
    llvm::Value* const length =
        layout == wavefront_layout::whole ? shape.tile_size(axis) : shape.threads(axis);
    const bool is_last = axis + 1 >= interface.rank;
    local[axis] = is_last ? rest : shape.CreateURem(rest, length);
    rest = is_last ? shape.getInt32(0) : shape.CreateUDiv(rest, length);
    if (axis < interface.rank)
      count = shape.CreateMul(count, length);
  }
  for (llvm::CallInst* query : queries)
    primitive::replace(*query, local[primitive::axis_of(*query)]);
  if (layout == wavefront_layout::whole)
    return;

  llvm::BasicBlock* const absent = llvm::BasicBlock::Create(shape.getContext(), "", kernel.body);
  llvm::IRBuilder<>(absent).CreateRetVoid();
  llvm::Instruction* const start = &*shape.GetInsertPoint();
  shape.CreateCondBr(shape.CreateICmpULT(flat, count), start->getSuccessor(0), absent);
  start->eraseFromParent();
}

void tidy_lanes(kernel_module& kernel) {
  run_passes(*kernel.module, "function(sroa,early-cse,instcombine,simplifycfg,adce)");
  normalise_control_flow(*kernel.module);
}

} // namespace

bool arrange_by_lanes(kernel_module& kernel, const kernel_interface& interface,
                      wavefront_layout layout) {
  if (primitive::first_call_of(*kernel.module, primitive::last_sender) != nullptr ||
      !barriers_suit_warps(*kernel.body))
    return false;
  // Only a lane's number modulo 64 counts, which hides the rest of the position.
  for (llvm::CallInst* read : primitive::calls_of(*kernel.module, primitive::read_lane))
    read->setArgOperand(1,
                        llvm::IRBuilder<>(read).CreateAnd(read->getArgOperand(1), wave_size - 1));
  find_position_from_lane(kernel, interface, layout);
  if (layout == wavefront_layout::whole)
    fix_tile_sizes(kernel, interface);
  tidy_lanes(kernel);
  if (converge_at_meetings(*kernel.body))
    tidy_lanes(kernel);
  const access_analysis analysis = analyse_body(*kernel.body);
  return thread_patch(analysis, {2, 1}).can_interleave();
}

} // namespace hcamp::compiler::nvptx
