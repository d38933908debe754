#include "ordering/wavefronts.h"

#include "ir/primitives.h"
#include "lowering/launch_shape.h"
#include "lowering/tile_memory.h"
#include "ordering/pauses.h"

namespace hcamp::compiler {
namespace {

constexpr unsigned wave_lanes = HCAMP_WAVEFRONT_THREADS;

/// Must agree with the grid that the runtime makes for HCAMP_KERNEL_IN_WAVEFRONTS.
void tile_by_wavefronts(kernel_module& kernel, kernel_interface& interface) {
  const auto queries = primitive::calls_of(*kernel.module, primitive::thread);
  launch_shape shape(*kernel.body, interface);
  llvm::Value* const origin = shape.CreateNSWMul(shape.tile(0), shape.getInt32(wave_lanes));
  const auto position = shape.position_of(shape.CreateNSWAdd(origin, shape.thread(0)));
  for (llvm::CallInst* query : queries)
    primitive::replace(*query, position[primitive::axis_of(*query)]);

  interface.is_in_wavefronts = true;
  interface.untiled_rank = std::exchange(interface.rank, 1);
  interface.tile = {-1, -1, -1};
}

/// The threads that take part in one exchange pass its steps together and undisturbed, since
/// no other pause comes between them.
class exchange_builder : llvm::IRBuilder<> {
public:
  exchange_builder(kernel_module& kernel, const kernel_interface& interface)
      : IRBuilder(kernel.module->getContext()), module_(*kernel.module),
        slots_(llvm::alignTo(interface.most_tile_threads(), wave_lanes)) {
    launch_shape shape(*kernel.body, interface);
    self_ = shape.flat_thread();
    first_lane_ = slots_ == wave_lanes ? getInt32(0) : shape.CreateAnd(self_, ~(wave_lanes - 1));
    count_ = shape.thread_count();
    if (primitive::first_call_of(module_, primitive::read_lane) != nullptr) {
      offers_ = new_array();
      tags_ = new_array();
      shape.CreateStore(getInt32(0), shape.CreateInBoundsGEP(getInt32Ty(), tags_, self_));
    }
  }

  /// Each thread offers its value under a tag, which tells it from those that are elsewhere.
  void lower_read_lane(llvm::CallInst& call) {
    SetInsertPoint(&call);
    llvm::Value* const tag = getInt32(++last_tag_);
    CreateStore(call.getArgOperand(0), element(offers_, self_));
    CreateStore(tag, element(tags_, self_));
    meet();
    llvm::Value* const source = slot_of(call.getArgOperand(1));
    llvm::Value* const has_tag = CreateICmpEQ(load(tags_, source), tag);
    llvm::Value* const is_active = CreateLogicalAnd(CreateICmpULT(source, count_), has_tag);
    llvm::Value* const result =
        CreateSelect(is_active, load(offers_, source), call.getArgOperand(2));
    meet();
    CreateStore(getInt32(0), element(tags_, self_));
    primitive::replace(call, result);
  }

  void lower_ballot(llvm::CallInst& call) {
    SetInsertPoint(&call);
    llvm::Value* const mask = tally(first_lane_);
    meet();
    CreateStore(getInt64(0), mask);
    meet();
    // Half a mask at a time, since GPUs have no fast 64-bit atomics on tile memory.
    constexpr unsigned half = wave_lanes / 2;
    llvm::Value* const vote = CreateZExt(CreateIsNotNull(call.getArgOperand(0)), getInt32Ty());
    llvm::Value* const bit = CreateShl(vote, CreateAnd(self_, half - 1));
    update(llvm::AtomicRMWInst::Or,
           element(mask, CreateUDiv(CreateSub(self_, first_lane_), getInt32(half))), bit);
    meet();
    primitive::replace(call, CreateLoad(getInt64Ty(), mask));
  }

  void lower_last_sender(llvm::CallInst& call) {
    SetInsertPoint(&call);
    llvm::Value* const inbox = tally(self_);
    meet();
    CreateStore(llvm::ConstantInt::getSigned(getInt32Ty(), -1), inbox);
    meet();
    llvm::Value* const lane = CreateSub(self_, first_lane_);
    update(llvm::AtomicRMWInst::Max, tally(slot_of(call.getArgOperand(0))), lane);
    meet();
    primitive::replace(call, CreateLoad(getInt32Ty(), inbox));
  }

private:
  void meet() { ordering::add_pause(*this, ordering::pause::step); }
  llvm::Value* new_array() {
    return add_tile_variable(module_, llvm::ArrayType::get(getInt32Ty(), slots_),
                             llvm::Align(sizeof(std::uint64_t)));
  }
  llvm::Value* element(llvm::Value* array, llvm::Value* slot) {
    return CreateInBoundsGEP(getInt32Ty(), array, slot);
  }
  llvm::Value* load(llvm::Value* array, llvm::Value* slot) {
    return CreateLoad(getInt32Ty(), element(array, slot));
  }
  llvm::Value* tally(llvm::Value* slot) {
    if (tallies_ == nullptr)
      tallies_ = new_array();
    return element(tallies_, slot);
  }
  llvm::Value* slot_of(llvm::Value* lane) {
    return CreateNSWAdd(first_lane_, CreateAnd(CreateFreeze(lane), wave_lanes - 1));
  }
  void update(llvm::AtomicRMWInst::BinOp operation, llvm::Value* address, llvm::Value* value) {
    CreateAtomicRMW(operation, address, value, {}, llvm::AtomicOrdering::Monotonic);
  }

  llvm::Module& module_;
  unsigned slots_;
  llvm::Value* self_ = nullptr;
  llvm::Value* first_lane_ = nullptr;
  llvm::Value* count_ = nullptr;
  llvm::Value* offers_ = nullptr;
  llvm::Value* tags_ = nullptr;
  llvm::Value* tallies_ = nullptr;
  unsigned last_tag_ = 0;
};

} // namespace

void arrange_in_wavefronts(kernel_module& kernel, kernel_interface& interface) {
  for (const llvm::StringRef name :
       {primitive::read_lane, primitive::ballot, primitive::last_sender})
    interface.exchanges_in_wavefronts |= primitive::first_call_of(*kernel.module, name) != nullptr;
  if (interface.exchanges_in_wavefronts && !interface.is_tiled())
    tile_by_wavefronts(kernel, interface);
}

void lower_wavefronts(kernel_module& kernel, const kernel_interface& interface) {
  if (!interface.exchanges_in_wavefronts)
    return;
  const auto reads = primitive::calls_of(*kernel.module, primitive::read_lane);
  const auto ballots = primitive::calls_of(*kernel.module, primitive::ballot);
  const auto sends = primitive::calls_of(*kernel.module, primitive::last_sender);
  exchange_builder builder(kernel, interface);
  for (llvm::CallInst* call : reads)
    builder.lower_read_lane(*call);
  for (llvm::CallInst* call : ballots)
    builder.lower_ballot(*call);
  for (llvm::CallInst* call : sends)
    builder.lower_last_sender(*call);
  ordering::rejoin_after_each_iteration(kernel);
}

} // namespace hcamp::compiler
