#include "targets/cpu/wavefronts/wavefront_loop.h"

#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "lowering/launch_shape.h"
#include "ordering/whole_wavefronts.h"
#include "targets/cpu/thread/thread_function.h"
#include "targets/cpu/widen/widen.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::cpu {
namespace {

constexpr unsigned wave_size = HCAMP_WAVEFRONT_THREADS;

/// In the copy, thread_x and thread_y count within the wavefront, and thread_z is its number.
llvm::Function* widen_wavefront(llvm::Function& region, const widening& request,
                                const kernel_interface& interface,
                                const instruction_set& processor) {
  llvm::ValueToValueMapTy twins;
  llvm::Function& copy = *llvm::CloneFunction(&region, twins);
  const auto bound = [&](unsigned parameter, unsigned end) {
    copy.addParamAttr(parameter, llvm::Attribute::get(copy.getContext(), llvm::Attribute::Range,
                                                      llvm::ConstantRange({32, 0}, {32, end})));
  };
  const auto [lanes, rows] = request.group;
  bound(thread_x, lanes);
  bound(thread_y, rows);
  bound(thread_z, llvm::divideCeil(interface.most_tile_threads(), wave_size));
  bound(tile_x, 1U << 31);
  place_in_wavefront({copy.getArg(thread_x), copy.getArg(thread_y), copy.getArg(thread_z)}, rows,
                     interface);
  bind_positions(copy);
  run_passes(copy, "early-cse");
  if (!request.is_partial)
    assume_orderly_wavefronts(*copy.getArg(tile_x), interface);
  separate_lane(*copy.getArg(thread_x), lanes);
  run_passes(copy, "instcombine,early-cse,lcssa");
  copy.addFnAttr(primitive::in_one_wavefront);
  llvm::Function* const wide = widen(copy, request, processor);
  copy.eraseFromParent();
  return wide;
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
  arguments[thread_slot] = plan.has_own_slots ? first : shape.getInt32(0);
  arguments[active_lanes] = shape.CreateNSWSub(threads, first);
  const auto run = [&](llvm::Instruction* before, lane_group group, bool is_partial) {
    arguments[row_slots] = shape.getInt32(group.row_lanes);
    const widening request{
        .group = group, .is_partial = is_partial, .reports = std::exchange(reports, false)};
    llvm::CallInst::Create(widen_wavefront(region, request, interface, processor), arguments, "",
                           before);
  };
  llvm::Instruction* otherwise = inside;
  if (const std::optional<unsigned> lanes = plan.row_lanes) {
    llvm::Instruction* usually = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(
        shape.CreateAnd(is_orderly,
                        shape.CreateICmpSGE(arguments[active_lanes], shape.getInt32(wave_size))),
        inside, &usually, &otherwise);
    run(usually, {*lanes, wave_size / *lanes}, false);
  }
  run(otherwise, {wave_size}, true);
  bind_positions(tile);
  return &tile;
}

} // namespace hcamp::compiler::cpu
