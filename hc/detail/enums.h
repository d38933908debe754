/// \file
/// The enumerations that hc adds. Each lets a program ask for less than it gets anyway.
#pragma once

namespace hc {

/// Every accelerator_view runs its work in order, which both values allow.
enum execute_order { execute_in_order, execute_any_order };

/// How far a marker makes earlier writes visible. Every marker has system scope.
enum memory_scope { no_scope, accelerator_scope, system_scope };

/// A hint on how to wait. The runtime chooses for itself.
enum hcWaitMode { hcWaitModeBlocked, hcWaitModeActive };

} // namespace hc
