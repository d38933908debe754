/// \file
/// Builds the loops that take a region's versions over a box of threads.
#pragma once

#include "targets/cpu/emit/counted_loop.h"
#include "targets/cpu/emit/row_code.h"

namespace hcamp::compiler::cpu {

using per_axis = std::array<llvm::Value*, HCAMP_AXES>;

/// Where the entry stands: the arguments that a region would get there.
class region_caller {
public:
  region_caller(wide_builder& builder, unsigned rank, bool shares_tile)
      : builder_(builder), rank_(rank), shares_tile_(shares_tile) {}

protected:
  void run_threads(const row_code& code, const per_axis& begin, const per_axis& end) const;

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
  void nest(thread_parameter first, int axis, int last_axis, const per_axis& begin,
            const per_axis& end, llvm::function_ref<void()> body) {
    if (axis < last_axis)
      return body();
    if (static_cast<unsigned>(axis) >= rank_)
      return nest(first, axis - 1, last_axis, begin, end, body);
    loop(begin[axis], end[axis], 1, [&](llvm::Value* position) {
      arguments_[first + axis] = position;
      nest(first, axis - 1, last_axis, begin, end, body);
    });
  }

  llvm::Value* least(llvm::Value* left, llvm::Value* right) {
    return builder_.CreateSelect(builder_.CreateICmpSLT(left, right), left, right);
  }

  /// Threads keep nothing between regions if there is only one, so each group reuses the slots.
  llvm::Value* slot_of(llvm::Value* x) {
    if (!shares_tile_)
      return builder_.getInt32(0);
    llvm::Value* const row = builder_.CreateNSWAdd(
        builder_.CreateNSWMul(arguments_[thread_z], threads_[1]), arguments_[thread_y]);
    return builder_.CreateNSWAdd(builder_.CreateNSWMul(row, threads_[0]), x);
  }

  llvm::Value* call(llvm::Function* function, llvm::Value* x) {
    arguments_[thread_x] = x;
    arguments_[thread_slot] = slot_of(x);
    return builder_.CreateCall(function, arguments_);
  }

  wide_builder& builder_;
  const unsigned rank_;
  const bool shares_tile_; ///< The kernel has several regions.
  std::array<llvm::Value*, thread_parameter_count> arguments_{};
  per_axis threads_{}; ///< Of the tile.
};

} // namespace hcamp::compiler::cpu
