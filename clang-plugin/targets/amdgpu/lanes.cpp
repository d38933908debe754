#include "targets/amdgpu/lanes.h"

#include "ir/primitives.h"
#include "lowering/launch_shape.h"
#include "lowering/tile_memory.h"
#include "ordering/pauses.h"
#include "ordering/scheduler.h"
#include "ordering/wavefronts.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace hcamp::compiler::amdgpu {
namespace {

/// Where permutations do not span 64 lanes, values pass through a word of tile memory for each
/// thread. That needs no barrier, since a wavefront's accesses keep their order.
class lane_builder : llvm::IRBuilder<> {
public:
  lane_builder(kernel_module& kernel, const kernel_interface& interface, const processor& gpu)
      : IRBuilder(kernel.module->getContext()), module_(*kernel.module),
        slot_count_(llvm::alignTo(interface.most_tile_threads(), HCAMP_WAVEFRONT_THREADS)),
        permutes_(gpu.permutes_64_lanes()),
        self_(launch_shape(*kernel.body, interface).flat_thread()) {}

  void lower_ballot(llvm::CallInst& call) {
    SetInsertPoint(&call);
    primitive::replace(call, ballot(CreateIsNotNull(call.getArgOperand(0))));
  }

  void lower_read_lane(llvm::CallInst& call) {
    SetInsertPoint(&call);
    llvm::Value* const source = lane_of(call.getArgOperand(1));
    llvm::Value* const value = fetch(CreateFreeze(call.getArgOperand(0)), source);
    llvm::Value* const is_active =
        CreateTrunc(CreateLShr(ballot(getTrue()), CreateZExt(source, getInt64Ty())), getInt1Ty());
    primitive::replace(call, CreateSelect(is_active, value, call.getArgOperand(2)));
  }

  void lower_last_sender(llvm::CallInst& call) {
    SetInsertPoint(&call);
    llvm::Value* const received =
        send(CreateAdd(lane_of(self_), getInt32(1)), lane_of(call.getArgOperand(0)));
    primitive::replace(call, CreateSub(received, getInt32(1)));
  }

  void lower_step(llvm::CallInst& call) {
    SetInsertPoint(&call);
    keep_order();
    call.eraseFromParent();
  }

private:
  llvm::Value* lane_of(llvm::Value* number) {
    return CreateAnd(CreateFreeze(number), HCAMP_WAVEFRONT_THREADS - 1);
  }

  llvm::Value* ballot(llvm::Value* vote) {
    return CreateIntrinsic(llvm::Intrinsic::amdgcn_ballot, {getInt64Ty()}, {vote});
  }

  llvm::Value* fetch(llvm::Value* value, llvm::Value* source) {
    if (permutes_)
      return CreateIntrinsic(llvm::Intrinsic::amdgcn_ds_bpermute, {},
                             {CreateShl(source, 2), value});
    CreateStore(value, slot(lane_of(self_)));
    return read_slot(source);
  }

  /// A lane gets 0 if nobody sends to it, and otherwise the value of the highest lane that does.
  /// The values grow with the lane.
  llvm::Value* send(llvm::Value* value, llvm::Value* receiver) {
    if (permutes_)
      return CreateIntrinsic(llvm::Intrinsic::amdgcn_ds_permute, {},
                             {CreateShl(receiver, 2), value});
    CreateStore(getInt32(0), slot(lane_of(self_)));
    keep_order();
    CreateAtomicRMW(llvm::AtomicRMWInst::UMax, slot(receiver), value, {},
                    llvm::AtomicOrdering::Monotonic);
    return read_slot(lane_of(self_));
  }

  llvm::Value* read_slot(llvm::Value* lane) {
    keep_order();
    llvm::Value* const value = CreateLoad(getInt32Ty(), slot(lane));
    keep_order();
    return value;
  }

  void keep_order() {
    const llvm::SyncScope::ID wave = getContext().getOrInsertSyncScopeID("wavefront");
    CreateFence(llvm::AtomicOrdering::Release, wave);
    CreateIntrinsic(llvm::Intrinsic::amdgcn_wave_barrier, {}, {});
    CreateFence(llvm::AtomicOrdering::Acquire, wave);
  }

  llvm::Value* slot(llvm::Value* lane) {
    if (slots_ == nullptr)
      slots_ = add_tile_variable(module_, llvm::ArrayType::get(getInt32Ty(), slot_count_),
                                 llvm::Align(sizeof(int)));
    return CreateInBoundsGEP(getInt32Ty(), slots_,
                             CreateOr(CreateAnd(self_, ~(HCAMP_WAVEFRONT_THREADS - 1U)), lane));
  }

  llvm::Module& module_;
  unsigned slot_count_;
  bool permutes_;
  llvm::Value* self_;
  llvm::Value* slots_ = nullptr;
};

} // namespace

void lower_lane_exchanges(kernel_module& kernel, const kernel_interface& interface,
                          const processor& gpu) {
  if (!interface.exchanges_in_wavefronts)
    return;
  // The hardware's lanes cannot wait for each other.
  if (ordering::has_waits(*kernel.module)) {
    lower_wavefronts(kernel, interface);
    return ordering::schedule_pauses(kernel, interface);
  }
  lane_builder builder(kernel, interface, gpu);
  for (llvm::CallInst* call : primitive::calls_of(*kernel.module, primitive::barrier))
    if (ordering::pause_of(*call) != ordering::pause::barrier)
      builder.lower_step(*call);
  for (llvm::CallInst* call : primitive::calls_of(*kernel.module, primitive::ballot))
    builder.lower_ballot(*call);
  for (llvm::CallInst* call : primitive::calls_of(*kernel.module, primitive::read_lane))
    builder.lower_read_lane(*call);
  for (llvm::CallInst* call : primitive::calls_of(*kernel.module, primitive::last_sender))
    builder.lower_last_sender(*call);
}

} // namespace hcamp::compiler::amdgpu
