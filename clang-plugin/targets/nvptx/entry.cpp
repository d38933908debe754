#include "targets/nvptx/entry.h"

#include "ir/primitives.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::nvptx {
namespace {

namespace id = llvm::Intrinsic;
using axes = std::array<llvm::Value*, HCAMP_AXES>;

void annotate(llvm::Function& entry, llvm::StringRef key, unsigned value) {
  llvm::LLVMContext& context = entry.getContext();
  llvm::Constant* const number = llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), value);
  entry.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(llvm::MDNode::get(context, {llvm::ValueAsMetadata::get(&entry),
                                               llvm::MDString::get(context, key),
                                               llvm::ConstantAsMetadata::get(number)}));
}

bool has_known_tile(const kernel_interface& interface, const mapping& plan) {
  return interface.has_fixed_tile() ||
         (plan.assumes_whole_tiles && known_tile_threads(interface) != 0);
}

unsigned most_block_threads(const kernel_interface& interface, const mapping& plan) {
  if (!interface.is_tiled())
    return HCAMP_UNTILED_BLOCK_THREADS;
  unsigned threads = has_known_tile(interface, plan) ? known_tile_threads(interface)
                                                     : interface.most_tile_threads();
  if (plan.wavefronts != wavefront_layout::none)
    threads = llvm::alignTo(threads, HCAMP_WAVEFRONT_THREADS);
  return threads / plan.count() * plan.tiles;
}

llvm::Function& declare_entry(llvm::Function& body, const kernel_interface& interface,
                              const mapping& plan) {
  llvm::IRBuilder<> builder(body.getContext());
  llvm::Function& entry = *llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
      llvm::GlobalValue::ExternalLinkage, "", body.getParent());
  entry.takeName(&body);
  entry.setConvergent();
  entry.setDoesNotThrow();
  llvm::AttrBuilder block(body.getContext());
  block.addAlignmentAttr(body.getParamAlign(0));
  if (interface.argument_bytes <= HCAMP_MAX_PTX_PARAMETER_BYTES)
    block.addByValAttr(llvm::ArrayType::get(builder.getInt8Ty(), interface.argument_bytes));
  entry.addParamAttrs(0, block);
  annotate(entry, "kernel", 1);
  // The register allocator must leave room for the largest block.
  annotate(entry, "maxntidx", most_block_threads(interface, plan));
  return entry;
}

class entry_writer : llvm::IRBuilder<> {
public:
  entry_writer(llvm::Function& entry, const kernel_interface& interface, const mapping& plan)
      : IRBuilder(entry.getContext()), entry_(entry), interface_(interface), plan_(plan) {
    SetInsertPoint(new_block());
    find_tile();
  }

  block_place place_in_block() {
    block_place place = {getInt32(0), getInt32(1)};
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis) {
      place.thread = CreateAdd(CreateMul(hardware_thread(axis), place.threads), place.thread);
      place.threads = CreateMul(block_size(axis), place.threads);
    }
    return place;
  }

  void write(llvm::Function& body, llvm::Function* single) {
    llvm::BasicBlock* const done = new_block();
    llvm::IRBuilder<>(done).CreateRetVoid();
    if (interface_.is_tiled())
      write_tiled(body, done);
    else
      write_untiled(body, single, plan_.tiles > 1 ? start_rounds(done) : done);
    for (const auto& [call, position] : runs_)
      expand(*call, position);
  }

private:
  llvm::BasicBlock* new_block() { return llvm::BasicBlock::Create(getContext(), "", &entry_); }

  llvm::CallInst* read(id::ID special_register) {
    return CreateIntrinsic(special_register, {}, {});
  }

  llvm::Value* grid(std::size_t field, unsigned axis) {
    return CreateLoad(getInt32Ty(), CreateConstInBoundsGEP1_64(getInt8Ty(), entry_.getArg(0),
                                                               interface_.grid_offset + field +
                                                                   axis * sizeof(std::int32_t)));
  }

  llvm::Value* extent(unsigned axis) { return grid(offsetof(hcamp_grid, extent), axis); }
  unsigned factor_on(unsigned axis) const { return axis < 2 ? plan_.threads[axis] : 1; }
  bool has_neighbours_on(unsigned axis) const {
    return factor_on(axis) == 1 || plan_.has_neighbours_on(axis, interface_);
  }

  llvm::Value* tile_size(unsigned axis) {
    return has_known_tile(interface_, plan_) ? getInt32(known_tile_size(interface_, axis))
                                             : grid(offsetof(hcamp_grid, tile), axis);
  }

  /// `end` bounds it if that is a constant.
  llvm::Value* hardware_thread(unsigned axis, llvm::Value* end = nullptr) {
    constexpr std::array thread_ids = {id::nvvm_read_ptx_sreg_tid_x, id::nvvm_read_ptx_sreg_tid_y,
                                       id::nvvm_read_ptx_sreg_tid_z};
    llvm::CallInst* const thread = read(thread_ids[axis]);
    if (const auto* const count = llvm::dyn_cast_or_null<llvm::ConstantInt>(end))
      thread->addRangeRetAttr(llvm::ConstantRange({32, 0}, count->getValue()));
    return thread;
  }

  llvm::Value* block_size(unsigned axis) {
    constexpr std::array sizes = {id::nvvm_read_ptx_sreg_ntid_x, id::nvvm_read_ptx_sreg_ntid_y,
                                  id::nvvm_read_ptx_sreg_ntid_z};
    return read(sizes[axis]);
  }

  llvm::Value* block(unsigned axis) {
    constexpr std::array block_ids = {id::nvvm_read_ptx_sreg_ctaid_x,
                                      id::nvvm_read_ptx_sreg_ctaid_y,
                                      id::nvvm_read_ptx_sreg_ctaid_z};
    llvm::Value* const number = read(block_ids[axis]);
    return axis == 0 ? number : CreateAdd(number, grid(offsetof(hcamp_grid, first_block), axis));
  }

  void find_tile() {
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis)
      tile_[axis] = block(axis);
    if (plan_.tiles == 1 || !interface_.is_tiled())
      return;
    llvm::Value* const tiles = getInt32(plan_.tiles);
    spread_blocks(hardware_thread(2, tiles),
                  CreateOr(CreateICmpUGE(extent(0), CreateMul(tile_size(0), tiles)),
                           CreateICmpEQ(extent(1), getInt32(1))));
  }

  /// The block stands for several that follow each other along x or y.
  void spread_blocks(llvm::Value* number, llvm::Value* along_x) {
    for (unsigned axis = 0; axis < std::min(interface_.rank, 2U); ++axis) {
      llvm::Value* const own = CreateAdd(CreateMul(tile_[axis], getInt32(plan_.tiles)), number);
      tile_[axis] = interface_.rank == 1
                        ? own
                        : CreateSelect(axis == 0 ? along_x : CreateNot(along_x), own, tile_[axis]);
    }
  }

  /// Of the hardware thread's first thread.
  axes place_in_tile() {
    if (plan_.wavefronts != wavefront_layout::none) {
      const unsigned warps = most_block_threads(interface_, plan_) / plan_.tiles / warp_threads;
      return {hardware_thread(0, getInt32(warp_threads)), hardware_thread(1, getInt32(warps)),
              getInt32(0)};
    }
    const auto threads_on = [&](unsigned axis) {
      return CreateUDiv(tile_size(axis), getInt32(factor_on(axis)));
    };
    llvm::Value* const rows = threads_on(1);
    axes local = {hardware_thread(0, threads_on(0)), nullptr, getInt32(0)};
    local[1] = hardware_thread(1, CreateMul(rows, tile_size(2)));
    if (interface_.rank == HCAMP_AXES) {
      local[2] = CreateUDiv(local[1], rows);
      local[1] = CreateURem(local[1], rows);
    }
    for (const unsigned axis : {0, 1})
      if (has_neighbours_on(axis))
        local[axis] = CreateMul(local[axis], getInt32(factor_on(axis)));
    return local;
  }

  axes place_in_domain() {
    axes position{};
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis) {
      llvm::Value* const number =
          CreateAdd(CreateMul(tile_[axis], block_size(axis)), hardware_thread(axis));
      llvm::Value* const lane = CreateAnd(number, step_on(axis) - 1);
      position[axis] =
          CreateAdd(CreateMul(CreateSub(number, lane), getInt32(factor_on(axis))), lane);
    }
    return position;
  }

  /// Between the threads that a hardware thread runs in an untiled launch.
  unsigned step_on(unsigned axis) const { return has_neighbours_on(axis) ? 1 : warp_threads; }

  /// Where the thread of that number lies, in row-major order.
  axes later_place(axes position, llvm::Value* thread) {
    llvm::Value* const columns = getInt32(plan_.threads[0]);
    position[0] =
        CreateAdd(position[0], CreateMul(CreateURem(thread, columns), getInt32(step_on(0))));
    if (plan_.threads[1] > 1)
      position[1] = CreateAdd(position[1], CreateUDiv(thread, columns));
    return position;
  }

  llvm::Value* is_in_domain(const axes& position) {
    llvm::Value* inside = getTrue();
    for (unsigned axis = 0; axis < std::min<unsigned>(interface_.rank, HCAMP_AXES); ++axis)
      inside = CreateAnd(inside, CreateICmpULT(position[axis], extent(axis)));
    return inside;
  }

  llvm::CallInst* run(llvm::Function& function, const axes& position) {
    return runs_.emplace_back(CreateCall(&function, {entry_.getArg(0), entry_.getArg(0)}), position)
        .first;
  }

  /// Goes on in `otherwise`.
  void run_if(llvm::Value* condition, llvm::Function& function, const axes& position,
              llvm::BasicBlock* afterwards, llvm::BasicBlock* otherwise) {
    llvm::BasicBlock* const running = new_block();
    CreateCondBr(condition, running, otherwise);
    SetInsertPoint(running);
    run(function, position);
    CreateBr(afterwards);
    SetInsertPoint(otherwise);
  }

  /// The body of a wavefront sees to its own missing lanes.
  void write_tiled(llvm::Function& body, llvm::BasicBlock* done) {
    const axes local = place_in_tile();
    const bool is_whole = interface_.has_fixed_tile() || plan_.assumes_whole_tiles ||
                          plan_.wavefronts != wavefront_layout::none;
    axes tested{};
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis)
      tested[axis] =
          CreateAdd(CreateMul(tile_[axis], tile_size(axis)), is_whole ? getInt32(0) : local[axis]);
    run_if(is_whole && plan_.tiles == 1 ? getTrue() : is_in_domain(tested), body, local, done,
           done);
  }

  /// Goes on in a loop over the blocks whose work this one does. Gives the loop's end.
  llvm::BasicBlock* start_rounds(llvm::BasicBlock* done) {
    llvm::BasicBlock* const before = GetInsertBlock();
    llvm::BasicBlock* const loop = new_block();
    llvm::BasicBlock* const next = new_block();
    CreateBr(loop);
    SetInsertPoint(loop);
    llvm::PHINode* const round = CreatePHI(getInt32Ty(), 2);
    spread_blocks(round, CreateICmpEQ(extent(1), getInt32(1)));
    const InsertPointGuard body(*this);
    SetInsertPoint(next);
    count_turns(round, before, plan_.tiles, done);
    return next;
  }

  /// Ends a loop that the phi counts from 0.
  void count_turns(llvm::PHINode* turn, llvm::BasicBlock* before, unsigned turns,
                   llvm::BasicBlock* done) {
    llvm::Value* const next_turn = CreateAdd(turn, getInt32(1));
    turn->addIncoming(getInt32(0), before);
    turn->addIncoming(next_turn, GetInsertBlock());
    CreateCondBr(CreateICmpULT(next_turn, getInt32(turns)), turn->getParent(), done)
        ->setMetadata(llvm::LLVMContext::MD_loop, rolled_loop());
  }

  void write_untiled(llvm::Function& body, llvm::Function* single, llvm::BasicBlock* done) {
    const axes first = place_in_domain();
    run_if(is_in_domain(later_place(first, getInt32(plan_.count() - 1))), body, first, done,
           single != nullptr ? new_block() : done);
    if (single != nullptr)
      write_edge(*single, first, done);
  }

  /// Runs the threads one at a time.
  void write_edge(llvm::Function& single, const axes& first, llvm::BasicBlock* done) {
    llvm::BasicBlock* const before = GetInsertBlock();
    llvm::BasicBlock* const loop = new_block();
    llvm::BasicBlock* const next = new_block();
    CreateCondBr(is_in_domain(first), loop, done);
    SetInsertPoint(loop);
    llvm::PHINode* const turn = CreatePHI(getInt32Ty(), 2);
    const axes position = later_place(first, turn);
    run_if(is_in_domain(position), single, position, next, next);
    count_turns(turn, before, plan_.count(), done);
  }

  llvm::MDNode* rolled_loop() {
    return llvm::makePostTransformationMetadata(
        getContext(), nullptr, {},
        {llvm::MDNode::get(getContext(),
                           llvm::MDString::get(getContext(), "llvm.loop.unroll.disable"))});
  }

  void expand(llvm::CallInst& call, const axes& position) {
    llvm::Function& function = *call.getCalledFunction();
    llvm::InlineFunctionInfo inlining;
    llvm::InlineFunction(call, inlining);
    function.eraseFromParent();
    for (const auto& [name, values] :
         {std::pair(primitive::thread, position), {primitive::tile, tile_}})
      for (llvm::CallInst* query : primitive::calls_of(*entry_.getParent(), name))
        if (query->getFunction() == &entry_)
          primitive::replace(*query, values[primitive::axis_of(*query)]);
  }

  llvm::Function& entry_;
  const kernel_interface& interface_;
  const mapping& plan_;
  axes tile_{};
  llvm::SmallVector<std::pair<llvm::CallInst*, axes>> runs_;
};

} // namespace

block_place make_entry(kernel_module& kernel, const kernel_interface& interface,
                       const mapping& plan, llvm::Function* single) {
  llvm::Function& entry = declare_entry(*kernel.body, interface, plan);
  entry_writer writer(entry, interface, plan);
  const block_place place = writer.place_in_block();
  writer.write(*std::exchange(kernel.body, &entry), single);
  return place;
}

void lower_barriers(llvm::Module& module) {
  for (llvm::CallInst* barrier : primitive::calls_of(module, primitive::barrier))
    primitive::replace(*barrier,
                       llvm::IRBuilder<>(barrier).CreateIntrinsic(id::nvvm_barrier0, {}, {}));
}

} // namespace hcamp::compiler::nvptx
