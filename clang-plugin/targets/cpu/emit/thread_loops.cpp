#include "targets/cpu/emit/thread_loops.h"

#include "analysis/shape.h"
#include "targets/cpu/emit/loops.h"
#include "targets/cpu/thread/thread_function.h"

#include <llvm/IR/IntrinsicsX86.h>

namespace hcamp::compiler::cpu {
namespace {

class entry_builder : region_caller {
public:
  entry_builder(wide_builder& builder, llvm::Function& entry, const region_set& regions,
                llvm::ArrayRef<row_code> rows, const kernel_interface& interface,
                const launch_axes& launch)
      : region_caller(builder, interface.rank, rows.size() > 1), entry_(entry), regions_(regions),
        rows_(rows), interface_(interface), launch_(launch) {}

  void build() {
    arguments_.fill(builder_.getInt32(0));
    arguments_[argument_block] = entry_.getArg(0);
    arguments_[scratch_memory] = entry_.getArg(2);
    arguments_[kept_before] = builder_.new_variable(regions_.kept);
    arguments_[kept_after] = builder_.new_variable(regions_.kept);

    const per_axis begin = read_axes(entry_.getArg(1), offsetof(hcamp_box, begin));
    const per_axis end = read_axes(entry_.getArg(1), offsetof(hcamp_box, end));
    extent_ = read_grid(offsetof(hcamp_grid, extent));
    if (interface_.is_tiled())
      run_tiles(begin, end);
    else
      run_box(begin, end);
    builder_.CreateRetVoid();
  }

private:
  per_axis read_axes(llvm::Value* base, std::size_t offset) {
    per_axis values{};
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis)
      values[axis] = builder_.CreateLoad(
          builder_.getInt32Ty(),
          builder_.CreateConstInBoundsGEP1_64(builder_.getInt8Ty(), base,
                                              offset + axis * sizeof(std::int32_t)));
    return values;
  }

  /// Turns the launch's box into those of the region's own axes.
  void run_box(per_axis begin, per_axis end) {
    const per_axis tile = read_grid(offsetof(hcamp_grid, tile));
    for (unsigned axis = 0; launch_.joins_tiles && axis < HCAMP_AXES; ++axis) {
      begin[axis] = builder_.CreateMul(begin[axis], tile[axis]);
      end[axis] = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, extent_[axis],
                                                 builder_.CreateMul(end[axis], tile[axis]));
    }
    for (per_axis* lengths : {&begin, &end, &extent_})
      std::swap(lengths->front(), (*lengths)[launch_.lane_axis]);
    if (launch_.row_length == nullptr)
      return run_untiled(rows_.front(), begin, end);
    run_flat_rows(begin[0], end[0], builder_.CreateCall(launch_.row_length, arguments_));
  }

  /// Runs a part of a row, or all the whole rows that follow, until the box is done.
  void run_flat_rows(llvm::Value* begin, llvm::Value* end, llvm::Value* length) {
    // With rows to spare, every box moves its ends to the start of a band.
    constexpr unsigned band = 8, many_rows = 256;
    llvm::Value* const grain = builder_.CreateSelect(
        builder_.CreateICmpUGE(builder_.CreateUDiv(extent_[0], length),
                               builder_.getInt32(many_rows)),
        builder_.CreateMul(length, builder_.getInt32(band)), builder_.getInt32(1));
    for (llvm::Value** place : {&begin, &end})
      *place =
          builder_.CreateSelect(builder_.CreateICmpEQ(*place, extent_[0]), *place,
                                builder_.CreateSub(*place, builder_.CreateURem(*place, grain)));
    loop_with_steps(begin, end, [&](llvm::Value* flat) {
      llvm::Value* const x = builder_.CreateURem(flat, length);
      llvm::Value* const y = builder_.CreateUDiv(flat, length);
      llvm::Value* const left = builder_.CreateNSWSub(end, flat);
      llvm::Value* const width = least(left, builder_.CreateNSWSub(length, x));
      llvm::Value* const height =
          builder_.CreateSelect(builder_.CreateICmpEQ(width, length),
                                builder_.CreateUDiv(left, length), builder_.getInt32(1));
      run_untiled(rows_.front(), {x, y},
                  {builder_.CreateNSWAdd(x, width), builder_.CreateNSWAdd(y, height)});
      return builder_.CreateNSWMul(width, height);
    });
  }

  void run_untiled(const row_code& code, const per_axis& begin, const per_axis& end) {
    if (code.narrow == nullptr)
      return run_wide_rows(code, begin, end);
    const auto at_start = arguments_;
    builder_.choose(
        builder_.CreateICmpSGT(builder_.CreateNSWSub(end[0], begin[0]),
                               builder_.getInt32(code.plan.longest_narrow_row)),
        [&] {
          run_wide_rows(code, begin, end);
          return nullptr;
        },
        [&] {
          arguments_ = at_start;
          nest(thread_x, HCAMP_AXES - 1, 0, begin, end,
               [&] { call(code.narrow, arguments_[thread_x]); });
          return nullptr;
        });
  }

  void run_wide_rows(const row_code& code, const per_axis& begin, const per_axis& end) {
    arguments_[output_path] = choose_store_path(builder_, code.plan.stream, extent_);
    run_threads(code, begin, end);
    if (code.plan.stream.streamed_bytes != 0)
      builder_.CreateIntrinsic(llvm::Intrinsic::x86_sse_sfence, {}, {});
  }

  /// Tiles run in bands, column by column, so that neighbours above and below share what they load.
  void run_tiles(const per_axis& begin, const per_axis& end) {
    if (interface_.rank == 1)
      return nest(tile_x, 0, 0, begin, end, [&] { run_tile(); });
    constexpr unsigned band = 8;
    nest(tile_x, 2, 2, begin, end, [&] {
      llvm::Value* const height = builder_.CreateNSWSub(end[1], begin[1]);
      loop(builder_.getInt32(0), height, band, [&](llvm::Value* above) {
        llvm::Value* const top = builder_.CreateNSWAdd(begin[1], above);
        llvm::Value* const bottom = builder_.CreateNSWAdd(
            top, least(builder_.CreateNSWSub(height, above), builder_.getInt32(band)));
        nest(tile_x, 0, 0, begin, end,
             [&] { nest(tile_x, 1, 1, {nullptr, top}, {nullptr, bottom}, [&] { run_tile(); }); });
      });
    });
  }

  per_axis read_grid(std::size_t offset) {
    return read_axes(entry_.getArg(0), interface_.grid_offset + offset);
  }

  /// hc lets the last tile of an axis be smaller than the others.
  per_axis threads_in_tile() {
    per_axis threads{};
    const per_axis size = read_grid(offsetof(hcamp_grid, tile));
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis)
      threads[axis] =
          interface_.has_fixed_tile() || axis >= interface_.rank
              ? static_cast<llvm::Value*>(builder_.getInt32(std::max(1, interface_.tile[axis])))
              : builder_.CreateBinaryIntrinsic(
                    llvm::Intrinsic::smin, size[axis],
                    builder_.CreateSub(extent_[axis],
                                       builder_.CreateMul(arguments_[tile_x + axis], size[axis])));
    return threads;
  }

  void run_region(const row_code& code) {
    arguments_[output_path] = choose_store_path(builder_, code.plan.stream, extent_);
    llvm::Value* const zero = builder_.getInt32(0);
    if (!code.plan.runs_once && !code.plan.wavefronts)
      return run_threads(code, {zero, zero, zero}, threads_);
    arguments_[thread_y] = arguments_[thread_z] = zero;
    call(code.full, zero);
  }

  void run_tile() {
    threads_ = threads_in_tile();
    if (rows_.size() == 1)
      return run_region(rows_.front());

    llvm::SmallVector<llvm::BasicBlock*> starts;
    for (std::size_t region = 0; region < rows_.size(); ++region)
      starts.push_back(builder_.new_block());
    llvm::BasicBlock* const finished = builder_.new_block();
    builder_.CreateBr(starts.front());
    llvm::BasicBlock* const otherwise = regions_.may_run_any ? builder_.new_block() : finished;
    if (regions_.may_run_any) {
      builder_.SetInsertPoint(otherwise);
      llvm::SwitchInst* const dispatch = builder_.CreateSwitch(
          builder_.CreateLoad(builder_.getInt32Ty(), arguments_[kept_after]), finished);
      for (unsigned region = 1; region < starts.size(); ++region)
        dispatch->addCase(builder_.getInt32(region), starts[region]);
    }
    for (const auto& [start, code, followers] : llvm::zip(starts, rows_, regions_.followers)) {
      builder_.SetInsertPoint(start);
      run_region(code);
      builder_.CreateMemCpy(arguments_[kept_before], {}, arguments_[kept_after], {},
                            entry_.getDataLayout().getTypeAllocSize(regions_.kept));
      llvm::SwitchInst* const dispatch = builder_.CreateSwitch(next_region(), otherwise);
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

  llvm::Function& entry_;
  const region_set& regions_;
  llvm::ArrayRef<row_code> rows_;
  const kernel_interface& interface_;
  const launch_axes& launch_;
  per_axis extent_{};
};

} // namespace

llvm::Function* build_entry(const region_set& regions, llvm::ArrayRef<row_code> rows,
                            const kernel_interface& interface, const launch_axes& axes,
                            const instruction_set& processor) {
  llvm::Function& first = *regions.regions.front();
  wide_builder builder(first.getContext(), {}, processor);
  llvm::Function* const entry = builder.open_like(
      first, llvm::FunctionType::get(builder.getVoidTy(),
                                     llvm::SmallVector<llvm::Type*>(3, builder.getPtrTy()), false));
  entry->addParamAttrs(0,
                       {first.getContext(), first.getAttributes().getParamAttrs(argument_block)});
  entry->addParamAttr(2, llvm::Attribute::NoAlias);
  entry->addParamAttr(
      2, llvm::Attribute::getWithAlignment(first.getContext(), llvm::Align(HCAMP_BLOCK_ALIGNMENT)));
  entry->setDoesNotThrow();
  // Or spilled registers straddle cache lines, in some runs of a program and not in others.
  if (processor.has_masked_access)
    entry->addFnAttr("stackrealign");
  entry->setUWTableKind(llvm::UWTableKind::Default);
  entry_builder(builder, *entry, regions, rows, interface, axes).build();
  return entry;
}

} // namespace hcamp::compiler::cpu
