#include "targets/cpu/thread_loops.h"

#include "lowering/shape.h"
#include "targets/cpu/thread_function.h"
#include "targets/cpu/wide_builder.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace hcamp::compiler::cpu {
namespace {

using axes = std::array<llvm::Value*, HCAMP_AXES>;

class entry_builder {
public:
  entry_builder(llvm::Function& entry, const region_set& regions, llvm::ArrayRef<row_code> rows,
                const kernel_interface& interface, const instruction_set& processor)
      : builder_(entry.getContext(), 1, processor), entry_(entry), regions_(regions), rows_(rows),
        interface_(interface) {}

  void build() {
    builder_.SetInsertPoint(llvm::BasicBlock::Create(entry_.getContext(), "", &entry_));
    if (llvm::DISubprogram* const scope = entry_.getSubprogram())
      builder_.SetCurrentDebugLocation(
          llvm::DILocation::get(entry_.getContext(), scope->getLine(), 0, scope));
    arguments_.fill(builder_.getInt32(0));
    arguments_[argument_block] = entry_.getArg(0);
    arguments_[scratch_memory] = entry_.getArg(2);
    arguments_[kept_before] = builder_.new_variable(regions_.kept);
    arguments_[kept_after] = builder_.new_variable(regions_.kept);

    const axes begin = read_axes(entry_.getArg(1), offsetof(hcamp_box, begin));
    const axes end = read_axes(entry_.getArg(1), offsetof(hcamp_box, end));
    if (interface_.is_tiled())
      nest(tile_x, HCAMP_AXES - 1, 0, begin, end, [&] { run_tile(); });
    else
      run_threads(rows_.front(), begin, end);
    builder_.CreateRetVoid();
  }

private:
  axes read_axes(llvm::Value* base, std::size_t offset) {
    axes values{};
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis)
      values[axis] = builder_.CreateLoad(
          builder_.getInt32Ty(),
          builder_.CreateConstInBoundsGEP1_64(builder_.getInt8Ty(), base,
                                              offset + axis * sizeof(std::int32_t)));
    return values;
  }

  /// `for (i = begin; i < end; i += step)`, where `end + step` may overflow. Gives the final `i`.
  llvm::Value* loop(llvm::Value* begin, llvm::Value* end, unsigned step,
                    llvm::function_ref<void(llvm::Value*)> body) {
    llvm::BasicBlock* const before = builder_.GetInsertBlock();
    llvm::BasicBlock* const head = builder_.new_block();
    llvm::BasicBlock* const inside = builder_.new_block();
    llvm::BasicBlock* const after = builder_.new_block();
    builder_.CreateBr(head);
    builder_.SetInsertPoint(head);
    llvm::PHINode* const counter = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    builder_.CreateCondBr(builder_.CreateICmpSLT(counter, end), inside, after);
    builder_.SetInsertPoint(inside);
    body(counter);
    counter->addIncoming(begin, before);
    counter->addIncoming(builder_.CreateNSWAdd(counter, builder_.getInt32(step)),
                         builder_.GetInsertBlock());
    builder_.CreateBr(head)->setMetadata(llvm::LLVMContext::MD_loop, builder_.unrolling_by(1));
    builder_.SetInsertPoint(after);
    return counter;
  }

  /// Loops over the axes from `axis` down to `last_axis`, setting the parameters from `first` on.
  void nest(thread_parameter first, int axis, int last_axis, const axes& begin, const axes& end,
            llvm::function_ref<void()> body) {
    if (axis < last_axis)
      return body();
    if (static_cast<unsigned>(axis) >= interface_.rank)
      return nest(first, axis - 1, last_axis, begin, end, body);
    loop(begin[axis], end[axis], 1, [&](llvm::Value* position) {
      arguments_[first + axis] = position;
      nest(first, axis - 1, last_axis, begin, end, body);
    });
  }

  /// Threads keep nothing between regions if there is only one, so each group reuses the slots.
  llvm::Value* slot_of(llvm::Value* x) {
    if (rows_.size() == 1)
      return builder_.getInt32(0);
    llvm::Value* const row = builder_.CreateNSWAdd(
        builder_.CreateNSWMul(arguments_[thread_z], threads_[1]), arguments_[thread_y]);
    return builder_.CreateNSWAdd(builder_.CreateNSWMul(row, threads_[0]), x);
  }

  llvm::Value* narrowed(llvm::Value* row_end, llvm::Function& bound) {
    arguments_[thread_x] = arguments_[thread_slot] = builder_.getInt32(0);
    llvm::Value* const needed = builder_.CreateBinaryIntrinsic(
        llvm::Intrinsic::umax, builder_.CreateFreeze(builder_.CreateCall(&bound, arguments_)),
        builder_.getInt32(1));
    return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, needed, row_end);
  }

  void run_threads(const row_code& code, const axes& begin, const axes& end) {
    const auto call = [&](llvm::Function* function, llvm::Value* x) {
      arguments_[thread_x] = x;
      arguments_[thread_slot] = slot_of(x);
      builder_.CreateCall(function, arguments_);
    };
    nest(thread_x, HCAMP_AXES - 1, 1, begin, end, [&] {
      arguments_[active_lanes] = builder_.getInt32(code.lanes);
      llvm::Value* const row_end = code.bound != nullptr ? narrowed(end[0], *code.bound) : end[0];
      llvm::Value* const done =
          loop(begin[0], builder_.CreateNSWSub(row_end, builder_.getInt32(code.lanes - 1)),
               code.lanes, [&](llvm::Value* x) { call(code.full, x); });
      if (code.rest == nullptr)
        return;
      // Counted from 0, since the end of the row may be the largest int.
      llvm::Value* const left = builder_.CreateNSWSub(row_end, done);
      loop(builder_.getInt32(0), left, code.rest_lanes, [&](llvm::Value* offset) {
        arguments_[active_lanes] = builder_.CreateNSWSub(left, offset);
        call(code.rest, builder_.CreateNSWAdd(done, offset));
      });
    });
  }

  /// hc lets the last tile of an axis be smaller than the others.
  axes threads_in_tile() {
    axes threads{};
    const axes extent =
        read_axes(entry_.getArg(0), interface_.grid_offset + offsetof(hcamp_grid, extent));
    const axes size =
        read_axes(entry_.getArg(0), interface_.grid_offset + offsetof(hcamp_grid, tile));
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis)
      threads[axis] =
          interface_.has_fixed_tile() || axis >= interface_.rank
              ? static_cast<llvm::Value*>(builder_.getInt32(std::max(1, interface_.tile[axis])))
              : builder_.CreateBinaryIntrinsic(
                    llvm::Intrinsic::smin, size[axis],
                    builder_.CreateSub(extent[axis],
                                       builder_.CreateMul(arguments_[tile_x + axis], size[axis])));
    return threads;
  }

  void run_tile() {
    threads_ = threads_in_tile();
    llvm::Value* const zero = builder_.getInt32(0);
    if (rows_.size() == 1)
      return run_threads(rows_.front(), {zero, zero, zero}, threads_);

    llvm::SmallVector<llvm::BasicBlock*> starts;
    for (std::size_t region = 0; region < rows_.size(); ++region)
      starts.push_back(builder_.new_block());
    llvm::BasicBlock* const finished = builder_.new_block();
    builder_.CreateBr(starts.front());
    for (const auto& [start, code, followers] : llvm::zip(starts, rows_, regions_.followers)) {
      builder_.SetInsertPoint(start);
      run_threads(code, {zero, zero, zero}, threads_);
      builder_.CreateStore(builder_.CreateLoad(regions_.kept, arguments_[kept_after]),
                           arguments_[kept_before]);
      llvm::SwitchInst* const dispatch = builder_.CreateSwitch(next_region(), finished);
      for (const unsigned follower : followers)
        dispatch->addCase(builder_.getInt32(follower), starts[follower]);
    }
    builder_.SetInsertPoint(finished);
  }

  /// The one that the tile agrees on, or the lowest that any thread awaits.
  llvm::Value* next_region() {
    llvm::Type* const number = builder_.getInt32Ty();
    llvm::Value* const lowest = arguments_[kept_after];
    if (regions_.next_region_of_thread) {
      builder_.CreateStore(builder_.getInt32(no_region), lowest);
      llvm::Value* const awaited = builder_.CreateConstInBoundsGEP1_64(
          builder_.getInt8Ty(), arguments_[scratch_memory], *regions_.next_region_of_thread);
      llvm::Value* const count =
          builder_.CreateMul(builder_.CreateMul(threads_[0], threads_[1]), threads_[2]);
      const auto scan = [&](llvm::Value* begin, unsigned step) {
        return loop(
            begin, builder_.CreateSub(count, builder_.getInt32(step - 1)), step,
            [&](llvm::Value* slot) {
              llvm::Value* const group = builder_.CreateAlignedLoad(
                  llvm::FixedVectorType::get(number, step),
                  builder_.CreateInBoundsGEP(number, awaited, slot), llvm::Align(sizeof no_region));
              builder_.CreateStore(builder_.CreateBinaryIntrinsic(
                                       llvm::Intrinsic::smin, builder_.CreateLoad(number, lowest),
                                       builder_.CreateIntMinReduce(group, true)),
                                   lowest);
            });
      };
      scan(scan(builder_.getInt32(0), most_lanes), 1);
    }
    return builder_.CreateLoad(number, lowest);
  }

  wide_builder builder_;
  llvm::Function& entry_;
  const region_set& regions_;
  llvm::ArrayRef<row_code> rows_;
  const kernel_interface& interface_;
  std::array<llvm::Value*, thread_parameter_count> arguments_{};
  axes threads_{};
};

} // namespace

llvm::Function* build_entry(const region_set& regions, llvm::ArrayRef<row_code> rows,
                            const kernel_interface& interface, const instruction_set& processor) {
  llvm::Function& first = *regions.regions.front();
  llvm::IRBuilder<> types(first.getContext());
  llvm::Function* const entry = llvm::Function::Create(
      llvm::FunctionType::get(types.getVoidTy(),
                              {types.getPtrTy(), types.getPtrTy(), types.getPtrTy()}, false),
      llvm::GlobalValue::ExternalLinkage, "", first.getParent());
  entry->addParamAttrs(0,
                       {first.getContext(), first.getAttributes().getParamAttrs(argument_block)});
  entry->addParamAttr(2, llvm::Attribute::NoAlias);
  entry->addParamAttr(
      2, llvm::Attribute::getWithAlignment(first.getContext(), llvm::Align(HCAMP_BLOCK_ALIGNMENT)));
  entry->setDoesNotThrow();
  entry->setUWTableKind(llvm::UWTableKind::Default);
  if (const llvm::DISubprogram* const scope = first.getSubprogram())
    entry->setSubprogram(llvm::MDNode::replaceWithDistinct(scope->clone()));
  entry_builder(*entry, regions, rows, interface, processor).build();
  return entry;
}

} // namespace hcamp::compiler::cpu
