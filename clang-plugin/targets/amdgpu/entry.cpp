#include "targets/amdgpu/entry.h"

#include "ir/primitives.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::amdgpu {
namespace {

void bound_group_size(llvm::Function& entry, const kernel_interface& interface) {
  const unsigned most =
      interface.is_tiled() ? interface.most_tile_threads() : HCAMP_UNTILED_BLOCK_THREADS;
  entry.addFnAttr("amdgpu-flat-work-group-size",
                  std::to_string(interface.has_fixed_tile() ? most : 1) + "," +
                      std::to_string(most));
  if (!interface.has_fixed_tile())
    return;
  llvm::IRBuilder<> builder(entry.getContext());
  llvm::SmallVector<llvm::Metadata*> sizes;
  for (const int size : interface.tile)
    sizes.push_back(llvm::ConstantAsMetadata::get(builder.getInt32(size)));
  entry.setMetadata("reqd_work_group_size", llvm::MDNode::get(entry.getContext(), sizes));
}

llvm::Function& declare_entry(llvm::Function& body, const kernel_interface& interface) {
  llvm::IRBuilder<> builder(body.getContext());
  llvm::Function& entry = *llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(),
                              {builder.getPtrTy(llvm::AMDGPUAS::CONSTANT_ADDRESS)}, false),
      llvm::GlobalValue::ExternalLinkage, "", body.getParent());
  entry.takeName(&body);
  entry.setCallingConv(llvm::CallingConv::AMDGPU_KERNEL);
  entry.setVisibility(llvm::GlobalValue::ProtectedVisibility);
  entry.setConvergent();
  entry.setDoesNotThrow();
  llvm::AttrBuilder block(body.getContext());
  block.addAlignmentAttr(body.getParamAlign(0));
  block.addByRefAttr(llvm::ArrayType::get(builder.getInt8Ty(), interface.argument_bytes));
  entry.addParamAttrs(0, block);
  bound_group_size(entry, interface);
  return entry;
}

/// Where a work-item is along one axis.
struct place {
  llvm::Value* thread;
  llvm::Value* tile;
};

place find_place(llvm::IRBuilder<>& builder, llvm::Value* block, const kernel_interface& interface,
                 unsigned axis) {
  namespace id = llvm::Intrinsic;
  constexpr std::array item_ids = {id::amdgcn_workitem_id_x, id::amdgcn_workitem_id_y,
                                   id::amdgcn_workitem_id_z};
  constexpr std::array group_ids = {id::amdgcn_workgroup_id_x, id::amdgcn_workgroup_id_y,
                                    id::amdgcn_workgroup_id_z};
  if (axis >= interface.rank)
    return {builder.getInt32(0), builder.getInt32(0)};
  const auto grid = [&](std::size_t field) {
    return builder.CreateLoad(
        builder.getInt32Ty(),
        builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), block,
                                           interface.grid_offset + field + axis * sizeof(int)));
  };
  llvm::Value* const item = builder.CreateIntrinsic(item_ids[axis], {}, {});
  llvm::Value* group = builder.CreateIntrinsic(group_ids[axis], {}, {});
  // A launch of rank 1 always fits one dispatch, and has groups of one size.
  if (interface.rank > 1)
    group = builder.CreateAdd(group, grid(offsetof(hcamp_grid, first_block)), "", true, true);
  if (interface.is_tiled())
    return {item, group};
  llvm::Value* size = builder.getInt32(HCAMP_UNTILED_BLOCK_THREADS);
  if (interface.rank > 1)
    size = grid(offsetof(hcamp_grid, tile));
  return {builder.CreateAdd(builder.CreateMul(group, size, "", true, true), item, "", true, true),
          group};
}

void lower_barrier(llvm::CallInst& barrier) {
  llvm::IRBuilder<> builder(&barrier);
  const llvm::SyncScope::ID group = builder.getContext().getOrInsertSyncScopeID("workgroup");
  builder.CreateFence(llvm::AtomicOrdering::Release, group);
  builder.CreateIntrinsic(llvm::Intrinsic::amdgcn_s_barrier, {}, {});
  builder.CreateFence(llvm::AtomicOrdering::Acquire, group);
  barrier.eraseFromParent();
}

} // namespace

void make_entry(kernel_module& kernel, const kernel_interface& interface) {
  llvm::Module& module = *kernel.module;
  llvm::Function& entry = declare_entry(*kernel.body, interface);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", &entry));
  std::array<place, HCAMP_AXES> here{};
  for (unsigned axis = 0; axis < HCAMP_AXES; ++axis)
    here[axis] = find_place(builder, entry.getArg(0), interface, axis);
  // LLVM sees through this cast, and takes each pointer in the block for one to global memory.
  llvm::Value* const block = builder.CreateAddrSpaceCast(entry.getArg(0), builder.getPtrTy());
  llvm::CallInst* const call = builder.CreateCall(kernel.body, {block, block});
  builder.CreateRetVoid();

  llvm::InlineFunctionInfo inlining;
  llvm::InlineFunction(*call, inlining);
  std::exchange(kernel.body, &entry)->eraseFromParent();

  for (llvm::CallInst* query : primitive::calls_of(module, primitive::thread))
    primitive::replace(*query, here[primitive::axis_of(*query)].thread);
  for (llvm::CallInst* query : primitive::calls_of(module, primitive::tile))
    primitive::replace(*query, here[primitive::axis_of(*query)].tile);
  for (llvm::CallInst* barrier : primitive::calls_of(module, primitive::barrier))
    lower_barrier(*barrier);
}

} // namespace hcamp::compiler::amdgpu
