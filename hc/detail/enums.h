/// \file
/// The enumerations that hc adds.
#pragma once

namespace hc {

/// Every accelerator_view runs its work in order, which both values allow.
enum execute_order { execute_in_order, execute_any_order };

/// A hint that a view remembers. All views get the same share of their accelerator.
enum queue_priority { priority_high, priority_normal, priority_low };

/// How far a marker makes earlier writes visible. Every marker has system scope.
enum memory_scope { no_scope, accelerator_scope, system_scope };

constexpr memory_scope greater_scope(memory_scope one, memory_scope other) {
  return one < other ? other : one;
}

/// A hint on how to wait. The runtime chooses for itself.
enum hcWaitMode { hcWaitModeBlocked, hcWaitModeActive };

enum hcCommandKind {
  hcCommandInvalid = -1,
  hcMemcpyHostToHost,
  hcMemcpyHostToDevice,
  hcMemcpyDeviceToHost,
  hcMemcpyDeviceToDevice,
  hcCommandKernel,
  hcCommandMarker
};

constexpr bool isCopyCommand(hcCommandKind kind) {
  return kind >= hcMemcpyHostToHost && kind <= hcMemcpyDeviceToDevice;
}
constexpr bool isComputeQueueCommand(hcCommandKind kind) {
  return kind == hcCommandKernel || kind == hcCommandMarker;
}

/// What an accelerator's kernels can reach.
enum hcAgentProfile {
  hcAgentProfileNone, ///< It runs no kernels.
  hcAgentProfileBase, ///< Arrays, views and memory from hc_am.hpp.
  hcAgentProfileFull  ///< Any host memory as well.
};

} // namespace hc
