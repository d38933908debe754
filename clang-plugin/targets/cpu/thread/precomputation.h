/// \file
/// Values of a region that follow from its parameters, and so can be computed before it runs, or
/// for another thread.
#pragma once

#include "analysis/harmless_copy.h"
#include "targets/cpu/thread/thread_function.h"

#include <bitset>
#include <functional>

namespace hcamp::compiler::cpu {

using parameter_set = std::bitset<thread_parameter_count>;

/// For a parameter or a load: whether all threads of a row share it, and it is there before they
/// run.
bool is_shared_by_row(const llvm::Value& value);

/// The parameters that the value follows from. Nothing if it needs more.
std::optional<parameter_set> inputs_of(const llvm::Value& value);

/// Repeats the computation of such a value, in a way that cannot trap. `copies` starts with the
/// parameters to be replaced.
llvm::Value* recompute(llvm::Value* value, llvm::IRBuilder<>& builder,
                       llvm::DenseMap<llvm::Value*, llvm::Value*>& copies);

/// Whether the value is the same for a whole row, and can be computed before the row runs.
bool is_known_in_advance(const llvm::Value& value);

inline bool is_same_in_launch(const llvm::Value& value) {
  std::optional<parameter_set> inputs = inputs_of(value);
  return inputs && inputs->reset(argument_block).none();
}

/// Works values out while compiling. `leaves` gives the constant that stands for a value, or null.
class constant_evaluator {
public:
  explicit constant_evaluator(std::function<llvm::Constant*(llvm::Value&)> leaves)
      : leaves_(std::move(leaves)) {}

  /// Null if the value depends on anything else.
  llvm::Constant* operator()(llvm::Value* value);
  std::optional<std::uint64_t> number(llvm::Value* value);

private:
  std::function<llvm::Constant*(llvm::Value&)> leaves_;
  llvm::SmallDenseMap<const llvm::Value*, llvm::Constant*, 16> known_;
};

/// Makes a function with the region's parameters, which gives the 32-bit number that `compute`
/// builds. That is handed a way to recompute the region's values there.
llvm::Function*
make_evaluator(llvm::Function& region,
               llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&, value_source)> compute);

} // namespace hcamp::compiler::cpu
