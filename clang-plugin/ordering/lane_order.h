/// \file
/// Keeps the order that a kernel's threads count on without barriers: the lanes of a wavefront see
/// each other's accesses to tile memory in program order, and a wait for another thread ends.
///
/// Each kernel that might count on either is flattened a second time, with order marks. Unless that
/// twin shows a need, the kernel is compiled as if this pass did not exist.
#pragma once

#include "ir/kernel.h"
#include "ir/options.h"

#include <llvm/IR/DebugLoc.h>

namespace hcamp::compiler::ordering {

struct order_needs {
  bool any() const { return has_steps || !polls.empty(); }

  bool has_steps = false;
  bool has_deputies = false; ///< Some steps are for lanes that wait or signal for their wavefront.
  bool waits_within_tile = false;
  /// The places of the reads that threads wait on, and of the writes that may end a wait.
  std::vector<llvm::DebugLoc> polls;
  std::vector<llvm::DebugLoc> signals;
  std::vector<llvm::DebugLoc> loops; ///< Where the waits start.
};

/// `source` is what the kernels were flattened from, as it was before. Each kernel that has needs
/// is replaced by its twin, which must then be simplified even in a build without optimisation.
std::vector<order_needs> find_order_needs(llvm::Module& source,
                                          llvm::MutableArrayRef<kernel_module> flat,
                                          llvm::ArrayRef<kernel_interface> interfaces,
                                          const options& settings);

/// Lets locks and flags order the plain accesses around them. For a twin that reads its argument
/// block, before its atomics are weakened.
void strengthen_waits(kernel_module& kernel, const kernel_interface& interface);

/// Expects: a twin that reads its argument block, with its launch queries lowered.
/// Ensures: it has steps and waits in place of its marks.
order_needs order_lanes(kernel_module& kernel, kernel_interface& interface,
                        const options& settings);

} // namespace hcamp::compiler::ordering
