/// \file
/// Works out what follows from a thread's place, and is the same in all tiles, for many threads at
/// once: which have anything to do in a region, and where their elements lie. Guards are evaluated
/// and not matched, so it does not matter how they are written.
#pragma once

#include "targets/cpu/regions/barrier_split.h"
#include "targets/cpu/regions/thread_guards.h"
#include "targets/cpu/thread/precomputation.h"

namespace hcamp::compiler::cpu {

class active_threads {
public:
  using value_map = llvm::DenseMap<llvm::Value*, llvm::Value*>;

  active_threads(llvm::Function& region, const region_set& regions,
                 const kernel_interface& interface);

  /// Whether `spread` can give the value, and it changes along a row.
  bool can_tabulate(const llvm::Value& value) const;
  /// `copies` starts with the parameters, among which thread_x and thread_slot are vectors.
  llvm::Value* spread(llvm::Value* value, llvm::IRBuilder<>& builder, value_map& copies) const;
  llvm::Value* passing(const thread_guard& tests, llvm::IRBuilder<>& builder,
                       value_map& copies) const;

  /// The outermost guard, and the outcomes of range tests for a thread that passes it.
  thread_guard usual_outcomes() const;
  /// The likely share of the groups of `lanes` threads in which one is active.
  double share(unsigned lanes) const;
  /// Whether a guess at the stride of an address in tile memory is likely to fail for such a group.
  bool breaks_stride(llvm::Value& address, std::int64_t stride, unsigned lanes) const;

  std::vector<thread_guard> guards;                  ///< An active thread passes one.
  std::array<unsigned, HCAMP_AXES> tile = {1, 1, 1}; ///< Its size, or a guess.

private:
  bool is_predictable(const llvm::Value& value) const;
  constant_evaluator sample(unsigned thread, unsigned stride) const;
  unsigned samples() const { return std::min(tile[0] * tile[1] * tile[2], 256U); }

  llvm::Function& region_;
  const region_set& regions_;
  bool follows_levels_ = false; ///< Some guard reads a value that the tile keeps.
};

} // namespace hcamp::compiler::cpu
