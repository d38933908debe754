#include "targets/nvptx/entry.h"

#include "lowering/primitives.h"

#include <llvm/IR/IRBuilder.h>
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

llvm::Function& declare_entry(llvm::Function& body, const kernel_interface& interface) {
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
           interface.is_tiled() ? interface.most_tile_threads() : HCAMP_UNTILED_BLOCK_THREADS);
  return entry;
}

class position {
public:
  position(llvm::IRBuilder<>& builder, llvm::Value* block, const kernel_interface& interface)
      : builder_(builder), block_(block), interface_(interface) {
    constexpr std::array thread_ids = {id::nvvm_read_ptx_sreg_tid_x, id::nvvm_read_ptx_sreg_tid_y,
                                       id::nvvm_read_ptx_sreg_tid_z};
    constexpr std::array block_ids = {id::nvvm_read_ptx_sreg_ctaid_x,
                                      id::nvvm_read_ptx_sreg_ctaid_y,
                                      id::nvvm_read_ptx_sreg_ctaid_z};
    constexpr std::array block_sizes = {id::nvvm_read_ptx_sreg_ntid_x,
                                        id::nvvm_read_ptx_sreg_ntid_y,
                                        id::nvvm_read_ptx_sreg_ntid_z};
    axes size{};
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis) {
      local[axis] = read(thread_ids[axis]);
      tile[axis] = read(block_ids[axis]);
      if (axis > 0)
        tile[axis] = builder.CreateAdd(tile[axis], grid(offsetof(hcamp_grid, first_block), axis));
      if (interface.has_fixed_tile())
        size[axis] = builder.getInt32(interface.tile[axis]);
      else
        size[axis] =
            interface.is_tiled() ? grid(offsetof(hcamp_grid, tile), axis) : read(block_sizes[axis]);
    }
    if (interface.is_tiled() && interface.rank == HCAMP_AXES) {
      local[2] = builder.CreateUDiv(local[1], size[1]);
      local[1] = builder.CreateURem(local[1], size[1]);
    }
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis)
      global[axis] = builder.CreateAdd(builder.CreateMul(tile[axis], size[axis]), local[axis]);
  }

  llvm::Value* is_in_domain() {
    llvm::Value* inside = builder_.getTrue();
    // C++ AMP's tiles divide the extent.
    for (unsigned axis = 0; axis < std::min<unsigned>(interface_.rank, HCAMP_AXES); ++axis)
      if (!interface_.has_fixed_tile())
        inside = builder_.CreateAnd(
            inside, builder_.CreateICmpULT(global[axis], grid(offsetof(hcamp_grid, extent), axis)));
    return inside;
  }

  axes local{};
  axes tile{};
  axes global{};

private:
  llvm::Value* read(id::ID special_register) {
    return builder_.CreateIntrinsic(special_register, {}, {});
  }

  llvm::Value* grid(std::size_t field, unsigned axis) {
    return builder_.CreateLoad(builder_.getInt32Ty(),
                               builder_.CreateConstInBoundsGEP1_64(
                                   builder_.getInt8Ty(), block_,
                                   interface_.grid_offset + field + axis * sizeof(std::int32_t)));
  }

  llvm::IRBuilder<>& builder_;
  llvm::Value* block_;
  const kernel_interface& interface_;
};

} // namespace

void make_entry(kernel_module& kernel, const kernel_interface& interface) {
  llvm::Module& module = *kernel.module;
  llvm::Function& entry = declare_entry(*kernel.body, interface);
  const auto new_block = [&] { return llvm::BasicBlock::Create(module.getContext(), "", &entry); };
  llvm::IRBuilder<> builder(new_block());
  position here(builder, entry.getArg(0), interface);
  llvm::BasicBlock* const run = new_block();
  llvm::BasicBlock* const done = new_block();
  builder.CreateCondBr(here.is_in_domain(), run, done);
  builder.SetInsertPoint(run);
  llvm::CallInst* const call = builder.CreateCall(kernel.body, {entry.getArg(0), entry.getArg(0)});
  builder.CreateBr(done);
  builder.SetInsertPoint(done);
  builder.CreateRetVoid();

  llvm::InlineFunctionInfo inlining;
  llvm::InlineFunction(*call, inlining);
  std::exchange(kernel.body, &entry)->eraseFromParent();

  for (llvm::CallInst* query : primitive::calls_of(module, primitive::thread))
    primitive::replace(
        *query, (interface.is_tiled() ? here.local : here.global)[primitive::axis_of(*query)]);
  for (llvm::CallInst* query : primitive::calls_of(module, primitive::tile))
    primitive::replace(*query, here.tile[primitive::axis_of(*query)]);
  for (llvm::CallInst* barrier : primitive::calls_of(module, primitive::barrier))
    primitive::replace(*barrier,
                       llvm::IRBuilder<>(barrier).CreateIntrinsic(id::nvvm_barrier0, {}, {}));
}

} // namespace hcamp::compiler::nvptx
