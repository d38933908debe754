/// \file
/// What each folder of targets/ provides. One object serves all the kernels of a file.
#pragma once

#include "ir/kernel.h"
#include "ordering/lane_order.h"

namespace hcamp::compiler {

/// A kernel after the passes that all targets share. Its exchanges between lanes are still calls
/// of primitives, since some targets have instructions for them.
struct lowered_kernel {
  kernel_module code;
  kernel_interface interface;
  ordering::order_needs order;
  kernel_module with_sample_marks = {}; ///< See lowering/sample_marks.h.
};

class target {
public:
  virtual ~target() = default;

  /// Adds the target's images to `result`, whose interface starts as the kernel's. Where there can
  /// be no code, an image says why.
  virtual void compile(const lowered_kernel& kernel, compiled_kernel& result) = 0;
  /// Whether `compile` keeps nothing for later, so that a copy of the process may call it.
  virtual bool treats_kernels_apart() const { return false; }
  /// For a target that joins a file's kernels. They are in the order of the calls above.
  virtual void finish(llvm::MutableArrayRef<compiled_kernel> /*kernels*/) {}
};

} // namespace hcamp::compiler
