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

llvm::Function& declare_entry(llvm::Function& body, const kernel_interface& interface,
                              unsigned factor) {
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
  annotate(entry, "maxntidx",
           interface.is_tiled() ? interface.most_tile_threads() / factor
                                : HCAMP_UNTILED_BLOCK_THREADS);
  return entry;
}

class entry_writer : llvm::IRBuilder<> {
public:
  entry_writer(llvm::Function& entry, const kernel_interface& interface, const coarsening& plan)
      : IRBuilder(entry.getContext()), entry_(entry), interface_(interface), plan_(plan) {
    SetInsertPoint(new_block());
    read_position();
  }

  void write(llvm::Function& body) {
    llvm::BasicBlock* const done = new_block();
    llvm::IRBuilder<>(done).CreateRetVoid();
    if (interface_.is_tiled())
      write_tiled(body, done);
    else
      write_untiled(body, done);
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

  llvm::Value* factor_on(unsigned axis) { return getInt32(axis == plan_.axis ? plan_.factor : 1); }

  /// The kernel's threads in a block.
  llvm::Value* span_of_block(unsigned axis) {
    constexpr std::array block_sizes = {id::nvvm_read_ptx_sreg_ntid_x,
                                        id::nvvm_read_ptx_sreg_ntid_y,
                                        id::nvvm_read_ptx_sreg_ntid_z};
    if (interface_.has_fixed_tile())
      return getInt32(interface_.tile[axis]);
    if (interface_.is_tiled())
      return grid(offsetof(hcamp_grid, tile), axis);
    if (axis == 0 && plan_.axis == 0 && plan_.factor > 1)
      return getInt32(HCAMP_UNTILED_BLOCK_THREADS * plan_.factor);
    return CreateMul(read(block_sizes[axis]), factor_on(axis));
  }

  void read_position() {
    constexpr std::array thread_ids = {id::nvvm_read_ptx_sreg_tid_x, id::nvvm_read_ptx_sreg_tid_y,
                                       id::nvvm_read_ptx_sreg_tid_z};
    constexpr std::array block_ids = {id::nvvm_read_ptx_sreg_ctaid_x,
                                      id::nvvm_read_ptx_sreg_ctaid_y,
                                      id::nvvm_read_ptx_sreg_ctaid_z};
    const bool folds_layers = interface_.is_tiled() && interface_.rank == HCAMP_AXES;
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis) {
      llvm::Value* const span = span_of_block(axis);
      threads_[axis] = CreateUDiv(span, factor_on(axis));
      llvm::CallInst* const thread = read(thread_ids[axis]);
      if (const auto* const count = llvm::dyn_cast<llvm::ConstantInt>(threads_[axis]);
          count != nullptr && (axis == 0 || !folds_layers))
        thread->addRangeRetAttr(llvm::ConstantRange({32, 0}, count->getValue()));
      local_[axis] = thread;
      tile_[axis] = read(block_ids[axis]);
      if (axis > 0)
        tile_[axis] = CreateAdd(tile_[axis], grid(offsetof(hcamp_grid, first_block), axis));
      origin_[axis] = CreateMul(tile_[axis], span);
    }
    if (folds_layers) {
      local_[2] = CreateUDiv(local_[1], threads_[1]);
      local_[1] = CreateURem(local_[1], threads_[1]);
    }
  }

  /// The hardware thread's position in the domain, moved along the coarsened axis.
  axes global_position(llvm::Value* offset_in_block) {
    axes position{};
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis)
      position[axis] =
          CreateAdd(origin_[axis], axis == plan_.axis ? offset_in_block : local_[axis]);
    return position;
  }

  llvm::Value* is_in_domain(const axes& position) {
    llvm::Value* inside = getTrue();
    for (unsigned axis = 0; axis < std::min<unsigned>(interface_.rank, HCAMP_AXES); ++axis)
      inside = CreateAnd(inside,
                         CreateICmpULT(position[axis], grid(offsetof(hcamp_grid, extent), axis)));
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

  /// C++ AMP's tiles divide the extent, and so do those of any launch that gets coarse code.
  void write_tiled(llvm::Function& body, llvm::BasicBlock* done) {
    const bool is_whole = interface_.has_fixed_tile() || plan_.factor > 1;
    run_if(is_whole ? getTrue() : is_in_domain(global_position(local_[plan_.axis])), body, local_,
           done, done);
  }

  void write_untiled(llvm::Function& body, llvm::BasicBlock* done) {
    llvm::Value* const local = local_[plan_.axis];
    if (plan_.factor == 1) {
      const axes position = global_position(local);
      return run_if(is_in_domain(position), body, position, done, done);
    }
    // A whole block takes one way or the other, since the two share out its threads differently.
    llvm::Value* const factor = getInt32(plan_.factor);
    llvm::Value* is_whole = is_in_domain(
        global_position(CreateSub(CreateMul(threads_[plan_.axis], factor), getInt32(1))));
    if (plan_.alignment_test != nullptr)
      is_whole = CreateAnd(is_whole, run(*plan_.alignment_test, global_position(getInt32(0))));
    run_if(is_whole, body,
           global_position(plan_.runs_neighbours(interface_) ? CreateMul(local, factor) : local),
           done, new_block());
    write_edge(done);
  }

  /// Runs the threads one at a time.
  void write_edge(llvm::BasicBlock* done) {
    llvm::BasicBlock* const before = GetInsertBlock();
    llvm::BasicBlock* const loop = new_block();
    llvm::BasicBlock* const next = new_block();
    CreateBr(loop);
    SetInsertPoint(loop);
    llvm::PHINode* const turn = CreatePHI(getInt32Ty(), 2);
    const axes position =
        global_position(CreateAdd(local_[plan_.axis], CreateMul(turn, threads_[plan_.axis])));
    run_if(is_in_domain(position), *plan_.single, position, next, next);
    llvm::Value* const next_turn = CreateAdd(turn, getInt32(1));
    turn->addIncoming(getInt32(0), before);
    turn->addIncoming(next_turn, next);
    CreateCondBr(CreateICmpULT(next_turn, getInt32(plan_.factor)), loop, done)
        ->setMetadata(llvm::LLVMContext::MD_loop, rolled_loop());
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
  const coarsening& plan_;
  axes threads_{}; ///< The hardware threads in a block.
  axes local_{};
  axes tile_{};
  axes origin_{};
  llvm::SmallVector<std::pair<llvm::CallInst*, axes>> runs_;
};

} // namespace

void make_entry(kernel_module& kernel, const kernel_interface& interface, const coarsening& plan) {
  llvm::Function& entry = declare_entry(*kernel.body, interface, plan.factor);
  entry_writer(entry, interface, plan).write(*std::exchange(kernel.body, &entry));
  for (llvm::CallInst* barrier : primitive::calls_of(*kernel.module, primitive::barrier))
    primitive::replace(*barrier,
                       llvm::IRBuilder<>(barrier).CreateIntrinsic(id::nvvm_barrier0, {}, {}));
}

} // namespace hcamp::compiler::nvptx
