#include "targets/cpu/emit/loops.h"

#include "targets/cpu/memory/turn_taking.h"

namespace hcamp::compiler::cpu {
namespace {

class row_loop_builder : region_caller {
public:
  explicit row_loop_builder(const region_caller& outside) : region_caller(outside) {}

  void run(const row_code& code, const per_axis& begin, const per_axis& end) {
    nest(thread_x, HCAMP_AXES - 1, 2, begin, end, [&] {
      if (code.block != nullptr)
        return run_blocks(code, begin, end);
      for (unsigned y = 0; y < code.plan.unrolled_rows; ++y) {
        arguments_[thread_y] = builder_.getInt32(y);
        run_unrolled_row(code);
      }
      if (code.plan.unrolled_rows != 0)
        return;
      if (code.plan.has_bands)
        return run_bands(code, begin, end);
      nest(thread_x, 1, 1, begin, end, [&] {
        run_aligned_row(code, begin[0],
                        code.plan.bound.evaluate != nullptr
                            ? narrowed(end[0], *code.plan.bound.evaluate)
                            : end[0]);
      });
    });
  }

private:
  llvm::Value* narrowed(llvm::Value* row_end, llvm::Function& bound) {
    arguments_[thread_x] = arguments_[thread_slot] = builder_.getInt32(0);
    llvm::Value* const needed = builder_.CreateBinaryIntrinsic(
        llvm::Intrinsic::umax, builder_.CreateFreeze(builder_.CreateCall(&bound, arguments_)),
        builder_.getInt32(1));
    return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, needed, row_end);
  }

  /// Blocks cover what they can. Each row then runs whatever of it is left.
  void run_blocks(const row_code& code, const per_axis& begin, const per_axis& end) {
    const auto [lanes, height] = *code.plan.block;
    const auto whole_blocks_end = [&](unsigned axis, unsigned size) {
      return builder_.CreateNSWAdd(
          begin[axis], builder_.CreateAnd(builder_.CreateNSWSub(end[axis], begin[axis]), -size));
    };
    llvm::Value* const bottom = whole_blocks_end(1, height);
    llvm::Value* const right = whole_blocks_end(0, lanes);
    arguments_[row_slots] = !shares_tile_ ? builder_.getInt32(lanes) : threads_[0];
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
  void run_strips(const row_code& code, const per_axis& begin, const per_axis& end) {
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

  /// A large launch goes row by row, which suits memory, and lets each row be aligned.
  void run_bands(const row_code& code, const per_axis& begin, const per_axis& end) {
    constexpr unsigned rows_in_band = 16;
    llvm::Value* const height =
        builder_.CreateSelect(builder_.CreateIsNull(arguments_[output_path]),
                              builder_.getInt32(rows_in_band), builder_.getInt32(1));
    loop_with_steps(begin[1], end[1], [&](llvm::Value* top) {
      llvm::Value* const rows = least(height, builder_.CreateNSWSub(end[1], top));
      arguments_[thread_y] = top;
      band_end_ = builder_.CreateNSWAdd(top, rows);
      run_aligned_row(code, begin[0], end[0]);
      return rows;
    });
  }

  void run_aligned_row(const row_code& code, llvm::Value* begin, llvm::Value* end) {
    if (code.lead == nullptr)
      return run_row(code, begin, end);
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
    llvm::Value* const done = code.full != nullptr ? run_groups(code, begin, end) : begin;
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
    const unsigned lanes = code.plan.lanes;
    if (code.plan.turns == nullptr)
      return run_whole(code.full, lanes, begin, end);
    llvm::Value* const last =
        builder_.CreateNSWAdd(begin, builder_.CreateAnd(builder_.CreateNSWSub(end, begin), -lanes));
    loop_with_steps(begin, last, [&](llvm::Value* x) {
      llvm::Value* const threads =
          least(builder_.CreateNSWSub(last, x), builder_.getInt32(groups_in_turns(lanes) * lanes));
      arguments_[active_lanes] = builder_.CreateUDiv(threads, builder_.getInt32(lanes));
      call(code.full, x);
      return threads;
    });
    arguments_[active_lanes] = builder_.getInt32(0);
    return last;
  }

  llvm::Value* run_whole(llvm::Function* version, unsigned lanes, llvm::Value* begin,
                         llvm::Value* end) {
    return loop(begin, builder_.CreateNSWSub(end, builder_.getInt32(lanes - 1)), lanes,
                [&](llvm::Value* x) { in_each_row([&] { call(version, x); }); });
  }

  /// Counted from 0, since the end of the row may be the largest int.
  void run_rest(llvm::Function* version, unsigned lanes, llvm::Value* begin, llvm::Value* end) {
    llvm::Value* const count = builder_.CreateNSWSub(end, begin);
    loop(builder_.getInt32(0), count, lanes, [&](llvm::Value* offset) {
      arguments_[active_lanes] = builder_.CreateNSWSub(count, offset);
      in_each_row([&] { call(version, builder_.CreateNSWAdd(begin, offset)); });
    });
    arguments_[active_lanes] = builder_.getInt32(0);
  }

  /// Within a band, LLVM then computes once whatever follows from x alone.
  void in_each_row(llvm::function_ref<void()> body) {
    if (band_end_ == nullptr)
      return body();
    llvm::Value* const top = arguments_[thread_y];
    llvm::Value* const bottom = std::exchange(band_end_, nullptr);
    nest(thread_x, 1, 1, {nullptr, top}, {nullptr, bottom}, body);
    arguments_[thread_y] = top;
    band_end_ = bottom;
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
        in_each_row([&] {
          llvm::Value* const done = run_groups(code, x, last);
          if (code.inner_rest != nullptr)
            run_rest(code.inner_rest, code.plan.lanes, done, last);
        });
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
            llvm::Value* const done =
                code.border != nullptr ? run_whole(code.border, code.plan.lanes, x, last) : x;
            run_rest(code.rest, code.plan.rest_lanes, done, last);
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

  llvm::Value* band_end_ = nullptr; ///< Set while the rows from thread_y up to it run together.
};

} // namespace

void region_caller::run_threads(const row_code& code, const per_axis& begin,
                                const per_axis& end) const {
  row_loop_builder(*this).run(code, begin, end);
}

} // namespace hcamp::compiler::cpu
