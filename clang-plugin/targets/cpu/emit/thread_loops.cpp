#include "targets/cpu/emit/thread_loops.h"

#include "analysis/shape.h"
#include "targets/cpu/emit/counted_loop.h"
#include "targets/cpu/memory/turn_taking.h"
#include "targets/cpu/thread/thread_function.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace hcamp::compiler::cpu {
namespace {

using axes = std::array<llvm::Value*, HCAMP_AXES>;

class entry_builder {
public:
  entry_builder(llvm::Function& entry, const region_set& regions, llvm::ArrayRef<row_code> rows,
                const kernel_interface& interface, const launch_axes& launch,
                const instruction_set& processor)
      : builder_(entry.getContext(), {}, processor), entry_(entry), regions_(regions), rows_(rows),
        interface_(interface), launch_(launch) {}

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
    extent_ = read_grid(offsetof(hcamp_grid, extent));
    if (interface_.is_tiled())
      run_tiles(begin, end);
    else
      run_box(begin, end);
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

  /// `for (i = begin; i < end; i += body(i))`. Gives the final `i`.
  llvm::Value* loop_with_steps(llvm::Value* begin, llvm::Value* end,
                               llvm::function_ref<llvm::Value*(llvm::Value*)> body) {
    return emit_loop_while(builder_, begin, llvm::CmpInst::ICMP_SLT, end,
                           [&](llvm::Value* i) { return builder_.CreateNSWAdd(i, body(i)); });
  }

  llvm::Value* loop(llvm::Value* begin, llvm::Value* end, unsigned step,
                    llvm::function_ref<void(llvm::Value*)> body) {
    return emit_loop(builder_, begin, end, step, body);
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

  /// Turns the launch's box into those of the region's own axes.
  void run_box(axes begin, axes end) {
    const axes tile = read_grid(offsetof(hcamp_grid, tile));
    for (unsigned axis = 0; launch_.joins_tiles && axis < HCAMP_AXES; ++axis) {
      begin[axis] = builder_.CreateMul(begin[axis], tile[axis]);
      end[axis] = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, extent_[axis],
                                                 builder_.CreateMul(end[axis], tile[axis]));
    }
    for (axes* lengths : {&begin, &end, &extent_})
      std::swap(lengths->front(), (*lengths)[launch_.lane_axis]);
    if (launch_.source == launch_axes::rows::as_launched)
      return run_untiled(rows_.front(), begin, end);
    llvm::Value* const length = builder_.CreateCall(launch_.row_length, arguments_);
    if (launch_.source == launch_axes::rows::of_flat_index)
      return run_flat_rows(begin[0], end[0], length);
    extent_ = {length, extent_[0], extent_[2]};
    run_untiled(
        rows_.front(), {builder_.getInt32(0), begin[0]},
        {builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, length, builder_.getInt32(0)),
         end[0]});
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

  void run_untiled(const row_code& code, const axes& begin, const axes& end) {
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

  void run_wide_rows(const row_code& code, const axes& begin, const axes& end) {
    arguments_[output_path] = choose_store_path(builder_, code.plan.stream, extent_);
    run_threads(code, begin, end);
    if (code.plan.stream.streamed_bytes != 0)
      builder_.CreateIntrinsic(llvm::Intrinsic::x86_sse_sfence, {}, {});
  }

  /// Tiles run in bands, column by column, so that neighbours above and below share what they load.
  void run_tiles(const axes& begin, const axes& end) {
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

  llvm::Value* least(llvm::Value* left, llvm::Value* right) {
    return builder_.CreateSelect(builder_.CreateICmpSLT(left, right), left, right);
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

  llvm::Value* call(llvm::Function* function, llvm::Value* x) {
    arguments_[thread_x] = x;
    arguments_[thread_slot] = slot_of(x);
    return builder_.CreateCall(function, arguments_);
  }

  void run_threads(const row_code& code, const axes& begin, const axes& end) {
    nest(thread_x, HCAMP_AXES - 1, 2, begin, end, [&] {
      if (code.block != nullptr)
        return run_blocks(code, begin, end);
      for (unsigned y = 0; y < code.plan.unrolled_rows; ++y) {
        arguments_[thread_y] = builder_.getInt32(y);
        run_unrolled_row(code);
      }
      if (code.plan.unrolled_rows != 0)
        return;
      nest(thread_x, 1, 1, begin, end, [&] {
        if (code.lead != nullptr)
          return run_aligned_row(code, begin[0], end[0]);
        run_row(code, begin[0],
                code.plan.bound.evaluate != nullptr ? narrowed(end[0], *code.plan.bound.evaluate)
                                                    : end[0]);
      });
    });
  }

  /// Blocks cover what they can. Each row then runs whatever of it is left.
  void run_blocks(const row_code& code, const axes& begin, const axes& end) {
    const auto [lanes, height] = *code.plan.block;
    const auto whole_blocks_end = [&](unsigned axis, unsigned size) {
      return builder_.CreateNSWAdd(
          begin[axis], builder_.CreateAnd(builder_.CreateNSWSub(end[axis], begin[axis]), -size));
    };
    llvm::Value* const bottom = whole_blocks_end(1, height);
    llvm::Value* const right = whole_blocks_end(0, lanes);
    arguments_[row_slots] = rows_.size() == 1 ? builder_.getInt32(lanes) : threads_[0];
    if (code.panel_filler != nullptr)
      return run_strips(code, begin, end);
    // Going down first keeps the columns that the rows share in the cache.
    loop(begin[0], right, lanes, [&, height = height](llvm::Value* x) {
      loop(begin[1], bottom, height, [&](llvm::Value* y) {
        arguments_[thread_y] = y;
        call(code.block, x);
      });
    });
    if (code.full != nullptr)
      nest(thread_x, 1, 1, begin, end, [&] {
        llvm::Value* const has_blocks = builder_.CreateICmpSLT(arguments_[thread_y], bottom);
        run_row(code, builder_.CreateSelect(has_blocks, right, begin[0]), end[0]);
      });
  }

  /// A strip's rows run one by one until one of them has filled the panel, and then in blocks.
  void run_strips(const row_code& code, const axes& begin, const axes& end) {
    const unsigned lanes = code.plan.block->row_lanes;
    llvm::Value* const height = builder_.getInt32(code.plan.block->rows);
    llvm::Value* const panel = builder_.CreateConstInBoundsGEP1_64(
        builder_.getInt8Ty(), arguments_[scratch_memory], code.panel_offset);
    llvm::Type* const flags = llvm::FixedVectorType::get(builder_.getInt32Ty(), lanes);
    loop_with_steps(begin[0], end[0], [&](llvm::Value* x) {
      llvm::Value* const width = least(builder_.CreateNSWSub(end[0], x), builder_.getInt32(lanes));
      arguments_[tile_x] = x;
      const auto run_blocks_from = [&](llvm::Value* top, llvm::Value* rows) {
        loop(top, builder_.CreateNSWAdd(top, rows), code.plan.block->rows, [&](llvm::Value* y) {
          arguments_[thread_y] = y;
          builder_.choose(
              builder_.CreateICmpEQ(width, builder_.getInt32(lanes)),
              [&] { return call(code.block, x), nullptr; },
              [&] { return call(code.block_rest, x), nullptr; });
        });
        return rows;
      };
      loop_with_steps(begin[1], end[1], [&](llvm::Value* y) {
        llvm::Value* const rows =
            builder_.CreateAnd(builder_.CreateNSWSub(end[1], y), builder_.CreateNeg(height));
        arguments_[thread_y] = y;
        arguments_[active_lanes] = width;
        const auto fill = [&] {
          builder_.CreateAlignedStore(llvm::Constant::getNullValue(flags), panel,
                                      llvm::Align(cache_line_bytes));
          call(code.panel_filler, x);
          return builder_.CreateAddReduce(
              builder_.CreateAlignedLoad(flags, panel, llvm::Align(cache_line_bytes)));
        };
        llvm::Value* const filled =
            builder_.choose(builder_.CreateIsNotNull(rows), fill, [&] { return rows; });
        return builder_.choose(
            builder_.CreateICmpEQ(filled, width), [&] { return run_blocks_from(y, rows); },
            [&] {
              arguments_[thread_y] = y;
              run_row(code, x, builder_.CreateNSWAdd(x, width));
              return builder_.getInt32(1);
            });
      });
      return width;
    });
  }

  void run_aligned_row(const row_code& code, llvm::Value* begin, llvm::Value* end) {
    const unsigned shortest_row = std::max(4 * code.plan.lanes, cache_line_bytes);
    arguments_[thread_x] = arguments_[run_start] = begin;
    llvm::Value* const aligned = builder_.CreateNSWAdd(
        begin,
        builder_.CreateSelect(builder_.CreateICmpSGE(builder_.CreateNSWSub(end, begin),
                                                     builder_.getInt32(shortest_row)),
                              builder_.CreateCall(code.lead, arguments_), builder_.getInt32(0)));
    // A loop, so that the row's code exists once.
    loop(builder_.getInt32(0), builder_.getInt32(2), 1, [&](llvm::Value* part) {
      llvm::Value* const is_lead = builder_.CreateIsNull(part);
      run_row(code, builder_.CreateSelect(is_lead, begin, aligned),
              builder_.CreateSelect(is_lead, aligned, end));
    });
  }

  void run_row(const row_code& code, llvm::Value* begin, llvm::Value* end) {
    if (code.plan.unrolled_groups != 0)
      return run_unrolled_row(code);
    if (code.plan.interior_length != nullptr)
      return run_row_with_borders(code, begin, end);
    llvm::Value* const done = run_groups(code, begin, end);
    if (code.rest != nullptr)
      run_rest(code.rest, code.plan.rest_lanes, done, end);
  }

  void run_unrolled_row(const row_code& code) {
    const auto run_all = [&](llvm::Function* version) {
      for (unsigned group = 0; group < code.plan.unrolled_groups; ++group)
        call(version, builder_.getInt32(group * code.plan.lanes));
      return nullptr;
    };
    if (code.plan.interior_length == nullptr) {
      run_all(code.full);
      return;
    }
    builder_.choose(
        builder_.CreateICmpUGE(call(code.plan.interior_length, builder_.getInt32(0)),
                               builder_.getInt32(code.plan.unrolled_groups * code.plan.lanes)),
        [&] { return run_all(code.full); }, [&] { return run_all(code.border); });
  }

  /// Runs the whole groups, and gives their end.
  llvm::Value* run_groups(const row_code& code, llvm::Value* begin, llvm::Value* end) {
    return code.plan.turns ? run_in_turns(code, begin, end)
                           : run_whole(code.full, code.plan.lanes, begin, end);
  }

  llvm::Value* run_in_turns(const row_code& code, llvm::Value* begin, llvm::Value* end) {
    llvm::Value* const lanes = builder_.getInt32(code.plan.lanes);
    llvm::Value* const groups = builder_.CreateUDiv(builder_.CreateNSWSub(end, begin), lanes);
    const auto start_of = [&](llvm::Value* group) {
      return builder_.CreateNSWAdd(begin, builder_.CreateNSWMul(group, lanes));
    };
    const unsigned at_once = groups_in_turns(code.plan.lanes);
    loop(builder_.getInt32(0), groups, at_once, [&](llvm::Value* group) {
      arguments_[active_lanes] =
          least(builder_.CreateNSWSub(groups, group), builder_.getInt32(at_once));
      call(code.full, start_of(group));
    });
    arguments_[active_lanes] = builder_.getInt32(0);
    return start_of(groups);
  }

  llvm::Value* run_whole(llvm::Function* version, unsigned lanes, llvm::Value* begin,
                         llvm::Value* end) {
    return loop(begin, builder_.CreateNSWSub(end, builder_.getInt32(lanes - 1)), lanes,
                [&](llvm::Value* x) { call(version, x); });
  }

  /// Counted from 0, since the end of the row may be the largest int.
  void run_rest(llvm::Function* version, unsigned lanes, llvm::Value* begin, llvm::Value* end) {
    llvm::Value* const count = builder_.CreateNSWSub(end, begin);
    loop(builder_.getInt32(0), count, lanes, [&](llvm::Value* offset) {
      arguments_[active_lanes] = builder_.CreateNSWSub(count, offset);
      call(version, builder_.CreateNSWAdd(begin, offset));
    });
    arguments_[active_lanes] = builder_.getInt32(0);
  }

  /// Runs the interior up to the next border, or else a stretch that doubles while borders last.
  void run_row_with_borders(const row_code& code, llvm::Value* begin, llvm::Value* end) {
    constexpr unsigned longest_stretch = 4096;
    llvm::Value* const shortest = builder_.getInt32(code.plan.border_lanes);
    llvm::Value* const stretch = builder_.new_variable(shortest->getType());
    builder_.CreateStore(shortest, stretch);
    loop_with_steps(begin, end, [&](llvm::Value* x) {
      arguments_[run_start] = x;
      llvm::Value* const left = builder_.CreateNSWSub(end, x);
      llvm::Value* const inside = threads_inside(code, x, left);
      const auto run_inside = [&] {
        llvm::Value* const last = builder_.CreateNSWAdd(x, inside);
        llvm::Value* const done = run_groups(code, x, last);
        if (code.inner_rest != nullptr)
          run_rest(code.inner_rest, code.plan.lanes, done, last);
        builder_.CreateStore(shortest, stretch);
        return inside;
      };
      return builder_.choose(
          builder_.CreateIsNotNull(inside), run_inside,
          [&] {
            llvm::Value* const count = least(left, builder_.CreateLoad(left->getType(), stretch));
            builder_.CreateStore(
                builder_.CreateShl(least(count, builder_.getInt32(longest_stretch)), 1), stretch);
            llvm::Value* const last = builder_.CreateNSWAdd(x, count);
            run_rest(code.rest, code.plan.rest_lanes,
                     code.border != nullptr ? run_whole(code.border, code.plan.lanes, x, last) : x,
                     last);
            return count;
          },
          1);
    });
    arguments_[run_start] = builder_.getInt32(0);
  }

  /// In whole groups, and in whole registers if an inner rest has several to run.
  llvm::Value* threads_inside(const row_code& code, llvm::Value* x, llvm::Value* left) {
    const unsigned fewest = code.inner_rest != nullptr ? 2 * code.plan.rest_lanes : code.plan.lanes;
    const auto count = [&] {
      llvm::Value* const threads = builder_.CreateBinaryIntrinsic(
          llvm::Intrinsic::umin, call(code.plan.interior_length, x), left);
      llvm::Value* const in_groups = builder_.CreateAnd(threads, -code.plan.lanes);
      if (code.inner_rest == nullptr)
        return in_groups;
      return builder_.CreateSelect(
          builder_.CreateICmpULT(builder_.CreateSub(threads, in_groups), builder_.getInt32(fewest)),
          in_groups, builder_.CreateAnd(threads, -code.plan.rest_lanes));
    };
    return builder_.choose(
        builder_.CreateICmpSGE(left, builder_.getInt32(fewest)), count,
        [&] { return builder_.getInt32(0); }, 1);
  }

  axes read_grid(std::size_t offset) {
    return read_axes(entry_.getArg(0), interface_.grid_offset + offset);
  }

  /// hc lets the last tile of an axis be smaller than the others.
  axes threads_in_tile() {
    axes threads{};
    const axes size = read_grid(offsetof(hcamp_grid, tile));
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

  wide_builder builder_;
  llvm::Function& entry_;
  const region_set& regions_;
  llvm::ArrayRef<row_code> rows_;
  const kernel_interface& interface_;
  const launch_axes& launch_;
  std::array<llvm::Value*, thread_parameter_count> arguments_{};
  axes threads_{};
  axes extent_{};
};

} // namespace

llvm::Function* build_entry(const region_set& regions, llvm::ArrayRef<row_code> rows,
                            const kernel_interface& interface, const launch_axes& axes,
                            const instruction_set& processor) {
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
  // Or spilled registers straddle cache lines, in some runs of a program and not in others.
  if (processor.has_masked_access)
    entry->addFnAttr("stackrealign");
  entry->setUWTableKind(llvm::UWTableKind::Default);
  if (const llvm::DISubprogram* const scope = first.getSubprogram())
    entry->setSubprogram(llvm::MDNode::replaceWithDistinct(scope->clone()));
  entry_builder(*entry, regions, rows, interface, axes, processor).build();
  return entry;
}

} // namespace hcamp::compiler::cpu
