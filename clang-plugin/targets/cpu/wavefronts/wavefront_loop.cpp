#include "targets/cpu/wavefronts/wavefront_loop.h"

#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "lowering/launch_shape.h"
#include "ordering/lane_runs.h"
#include "ordering/whole_wavefronts.h"
#include "targets/cpu/thread/thread_function.h"
#include "targets/cpu/widen/widen.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::cpu {
namespace {

constexpr unsigned wave_size = HCAMP_WAVEFRONT_THREADS;

void simplify_for(llvm::Function& copy, unsigned lanes, unsigned rows) {
  limit_parameter(*copy.getArg(thread_x), lanes);
  limit_parameter(*copy.getArg(thread_y), rows);
  separate_lane(*copy.getArg(thread_x), lanes);
  run_passes(copy, "instcombine,early-cse,lcssa");
}

/// In the copy, thread_x and thread_y count within the wavefront, and thread_z is its number.
llvm::Function& copy_for_wavefront(llvm::Function& region, lane_group group, bool is_orderly,
                                   const kernel_interface& interface) {
  llvm::ValueToValueMapTy twins;
  llvm::Function& copy = *llvm::CloneFunction(&region, twins);
  copy.addFnAttr(primitive::in_one_wavefront);
  limit_parameter(*copy.getArg(tile_x), 1U << 31);
  place_in_wavefront({copy.getArg(thread_x), copy.getArg(thread_y), copy.getArg(thread_z)},
                     group.rows, interface);
  bind_positions(copy);
  run_passes(copy, "early-cse");
  if (is_orderly)
    assume_orderly_wavefronts(copy, interface);
  simplify_for(copy, group.row_lanes, group.rows);
  return copy;
}

/// Gives the copy, and the lanes that run together. If those are a run, thread_y is its number.
std::pair<llvm::Function*, lane_group> copy_for_orderly(llvm::Function& region, unsigned row_lanes,
                                                        const kernel_interface& interface) {
  llvm::Function& copy = copy_for_wavefront(region, {wave_size}, true, interface);
  const unsigned width = width_of_runs(*copy.getArg(thread_x));
  if (width < wave_size) {
    split_into_runs(*copy.getArg(thread_x), *copy.getArg(thread_y), width);
    simplify_for(copy, width, wave_size / width);
  } else if (const lane_group rows{row_lanes, wave_size / row_lanes}; rows.rows > 1) {
    copy.eraseFromParent();
    return {&copy_for_wavefront(region, rows, true, interface), rows};
  }
  return {&copy, {width}};
}

} // namespace

llvm::Function* run_by_wavefronts(llvm::Function& region, const wavefront_plan& plan,
                                  const kernel_interface& interface,
                                  const instruction_set& processor, bool reports) {
  llvm::Function& tile = *llvm::Function::Create(region.getFunctionType(), region.getLinkage(),
                                                 region.getName() + ".tile", region.getParent());
  llvm::ReturnInst::Create(tile.getContext(),
                           llvm::BasicBlock::Create(tile.getContext(), "", &tile));
  launch_shape shape(tile, interface);
  llvm::Value* const threads = shape.thread_count();
  llvm::Value* const is_orderly = has_orderly_wavefronts(shape, interface);
  const auto [inside, wave] = llvm::SplitBlockAndInsertSimpleForLoop(
      shape.CreateUDiv(shape.CreateAdd(threads, shape.getInt32(wave_size - 1)),
                       shape.getInt32(wave_size)),
      tile.back().getTerminator());
  shape.SetInsertPoint(inside);
  llvm::Value* const first = shape.CreateNSWMul(wave, shape.getInt32(wave_size));
  llvm::SmallVector<llvm::Value*> arguments(llvm::make_pointer_range(tile.args()));
  arguments[thread_z] = wave;
  arguments[thread_slot] = shape.getInt32(0);
  arguments[active_lanes] = shape.CreateNSWSub(threads, first);
  const auto run = [&](llvm::Instruction* before, llvm::Function* copy, lane_group group,
                       bool is_partial) {
    const auto [body, part] =
        llvm::SplitBlockAndInsertSimpleForLoop(shape.getInt32(wave_size / group.lanes()), before);
    shape.SetInsertPoint(body);
    arguments[thread_y] = part;
    arguments[row_slots] = shape.getInt32(group.row_lanes);
    if (plan.has_own_slots)
      arguments[thread_slot] =
          shape.CreateNSWAdd(first, shape.CreateNSWMul(part, arguments[row_slots]));
    shape.CreateCall(
        widen(*copy,
              {.group = group, .is_partial = is_partial, .reports = std::exchange(reports, false)},
              processor),
        arguments);
    copy->eraseFromParent();
  };
  llvm::Instruction* otherwise = inside;
  if (const std::optional<unsigned> lanes = plan.row_lanes) {
    llvm::Instruction* usually = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(
        shape.CreateAnd(is_orderly,
                        shape.CreateICmpSGE(arguments[active_lanes], shape.getInt32(wave_size))),
        inside, &usually, &otherwise);
    const auto [copy, group] = copy_for_orderly(region, *lanes, interface);
    run(usually, copy, group, false);
  }
  run(otherwise, &copy_for_wavefront(region, {wave_size}, false, interface), {wave_size}, true);
  bind_positions(tile);
  return &tile;
}

} // namespace hcamp::compiler::cpu
