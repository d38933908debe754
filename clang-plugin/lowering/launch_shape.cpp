#include "lowering/launch_shape.h"

#include "analysis/roots.h"
#include "ir/llvm_passes.h"
#include "ir/primitives.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler {

launch_shape::launch_shape(llvm::Function& body, const kernel_interface& interface)
    : IRBuilder(body.getContext()), body_(body), interface_(interface) {
  // A block of our own keeps the insertion point alive while calls are replaced.
  llvm::BasicBlock& entry = body.getEntryBlock();
  entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  SetInsertPoint(entry.getTerminator());
}

llvm::Value* launch_shape::position(llvm::StringRef name, unsigned axis) {
  if (axis >= interface_.rank)
    return getInt32(0);
  llvm::CallInst* const call = CreateCall(
      body_.getParent()->getOrInsertFunction(name, getInt32Ty(), getInt32Ty()), getInt32(axis));
  call->setDoesNotAccessMemory();
  return call;
}

llvm::Value* launch_shape::grid_word(std::size_t offset) {
  llvm::LoadInst* const word =
      CreateLoad(getInt32Ty(), CreateConstInBoundsGEP1_64(getInt8Ty(), body_.getArg(0),
                                                          interface_.grid_offset + offset));
  word->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(getContext(), {}));
  return word;
}

llvm::Value* launch_shape::thread(unsigned axis) { return position(primitive::thread, axis); }

llvm::Value* launch_shape::tile(unsigned axis) { return position(primitive::tile, axis); }

/// From the domain's lengths, which stay as they are when a launch is arranged in wavefronts.
llvm::Value* launch_shape::extent(unsigned axis) {
  llvm::Value* product = getInt32(1);
  for (unsigned dimension = 0; dimension < interface_.rank; ++dimension)
    if (std::min<unsigned>(interface_.rank - 1 - dimension, HCAMP_AXES - 1) == axis)
      product =
          CreateMul(grid_word(sizeof(hcamp_grid) + dimension * sizeof(std::int32_t)), product);
  return product;
}

llvm::Value* launch_shape::tile_size(unsigned axis) {
  if (interface_.tile[axis] >= 0)
    return getInt32(interface_.tile[axis]);
  return axis < interface_.rank
             ? grid_word(offsetof(hcamp_grid, tile) + axis * sizeof(std::int32_t))
             : getInt32(1);
}

llvm::Value* launch_shape::dynamic_tile_bytes() {
  return grid_word(offsetof(hcamp_grid, dynamic_tile_bytes));
}

llvm::Value* launch_shape::threads(unsigned axis) {
  if (!interface_.is_tiled())
    return extent(axis);
  llvm::Value* const size = tile_size(axis);
  if (llvm::isa<llvm::Constant>(size))
    return size;
  llvm::Value* const origin = CreateNSWMul(tile(axis), size);
  llvm::Value* const end = grid_word(offsetof(hcamp_grid, extent) + axis * sizeof(std::int32_t));
  return CreateBinaryIntrinsic(llvm::Intrinsic::smin, size, CreateSub(end, origin));
}

llvm::Value* launch_shape::flat_thread() {
  llvm::Value* flat = getInt32(0);
  for (int axis = HCAMP_AXES - 1; axis >= 0; --axis) {
    llvm::Value* const before = CreateMul(flat, threads(axis));
    flat = CreateAdd(before, thread(axis), "", /*HasNUW=*/false, /*HasNSW=*/interface_.is_tiled());
  }
  return flat;
}

std::array<llvm::Value*, HCAMP_AXES> launch_shape::position_of(llvm::Value* flat) {
  std::array<llvm::Value*, HCAMP_AXES> place{};
  place.fill(getInt32(0));
  const unsigned last_axis = std::min<unsigned>(interface_.rank, HCAMP_AXES) - 1;
  for (unsigned axis = 0; axis < last_axis; ++axis) {
    llvm::Value* const length = threads(axis);
    place[axis] = CreateURem(flat, length);
    flat = CreateUDiv(flat, length);
  }
  place[last_axis] = flat;
  return place;
}

llvm::Value* launch_shape::thread_count() {
  llvm::Value* count = threads(0);
  for (unsigned axis = 1; axis < HCAMP_AXES; ++axis)
    count = CreateMul(count, threads(axis));
  return count;
}

bool is_grid_word(const llvm::Value& value, std::size_t offset, const kernel_interface& interface) {
  return value.getType()->isIntegerTy(32) &&
         place_in_block(&value) == interface.grid_offset + offset;
}

bool is_tile_length(llvm::Value& value, unsigned axis, const kernel_interface& interface) {
  using namespace llvm::PatternMatch;
  const std::size_t on_axis = axis * sizeof(std::int32_t);
  llvm::Value* size = nullptr;
  llvm::Value* end = nullptr;
  return match(&value, m_c_SMin(m_Value(size),
                                m_Sub(m_Value(end), m_c_Mul(m_Deferred(size), m_Value())))) &&
         is_grid_word(*size, offsetof(hcamp_grid, tile) + on_axis, interface) &&
         is_grid_word(*end, offsetof(hcamp_grid, extent) + on_axis, interface);
}

void lower_launch_queries(kernel_module& kernel, const kernel_interface& interface) {
  const auto lower = [&](llvm::StringRef name, const auto& value_for) {
    const auto calls = primitive::calls_of(*kernel.module, name);
    if (calls.empty())
      return;
    launch_shape shape(*kernel.body, interface);
    for (llvm::CallInst* call : calls)
      primitive::replace(*call, value_for(shape, *call));
  };
  using llvm::CallInst;
  lower(primitive::extent,
        [](launch_shape& shape, CallInst& call) { return shape.extent(primitive::axis_of(call)); });
  lower(primitive::tile_size, [](launch_shape& shape, CallInst& call) {
    return shape.tile_size(primitive::axis_of(call));
  });
  lower(primitive::dynamic_tile_bytes,
        [](launch_shape& shape, CallInst& /*call*/) { return shape.dynamic_tile_bytes(); });
  lower(primitive::lane, [](launch_shape& shape, CallInst& /*call*/) {
    return shape.CreateAnd(shape.flat_thread(), HCAMP_WAVEFRONT_THREADS - 1);
  });
  if (!interface.is_tiled())
    for (llvm::CallInst* barrier : primitive::calls_of(*kernel.module, primitive::barrier))
      barrier->eraseFromParent();
}

void assume_whole_tiles(kernel_module& kernel, const kernel_interface& whole) {
  // Backwards, since a length is known by the size that it is computed from.
  const auto steps = llvm::to_vector(llvm::make_pointer_range(llvm::instructions(*kernel.body)));
  for (llvm::Instruction* step : llvm::reverse(steps))
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis)
      if (is_tile_length(*step, axis, whole) ||
          is_grid_word(*step, offsetof(hcamp_grid, tile) + axis * sizeof(std::int32_t), whole))
        step->replaceAllUsesWith(llvm::ConstantInt::get(step->getType(), whole.tile[axis]));
  for (llvm::CallInst* call : primitive::calls_of(*kernel.module, primitive::thread))
    call->addRangeRetAttr(
        {{32, 0}, {32, static_cast<std::uint64_t>(whole.tile[primitive::axis_of(*call)])}});
  run_passes(*kernel.body, "instcombine,simplifycfg,loop(loop-unroll-full),early-cse,instcombine");
}

} // namespace hcamp::compiler
