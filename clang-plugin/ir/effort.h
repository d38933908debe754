/// \file
/// Keeps compile time in proportion to a kernel's size: past a limit, a kernel gets plainer code.
/// docs/compiler.md states the limits, and benchmarks/compile-time measures the growth.
#pragma once

#include "ir/kernel.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hcamp::compiler {

enum class effort : std::uint8_t {
  full,
  /// No optional pass runs, and a large function skips those of LLVM's that outgrow their input.
  /// The CPU gets one vector version, whose regions stay functions of their own.
  reduced,
  /// The CPU gets scalar code alone, and a large function gets its machine code in a hurry.
  least
};

struct kernel_size {
  unsigned operations = 0;
  unsigned accesses = 0; ///< Beyond the argument block.
  unsigned branches = 0; ///< Also what may become some: a case, an atomic or a math function.
  unsigned barriers = 0; ///< Also fences and exchanges between lanes.
};

constexpr kernel_size most_for_full_effort{16'000, 1'000, 300, 128};
constexpr kernel_size most_for_reduced_effort{48'000, 3'000, 900, 384};

/// What the solver may spend on the order of one kernel's lanes. Then each doubt becomes a step.
constexpr unsigned most_solver_checks = 1'000;
constexpr unsigned checks_for_giving_up = 50;
/// A step also comes where more accesses than this lead up to one with nothing between, or more
/// that it could meet.
constexpr unsigned most_unordered_accesses = 1'000;
constexpr unsigned most_rival_accesses = 256;
/// Further steps stay within their branches.
constexpr unsigned most_lifted_steps = 256;

/// Simplifying may shrink a kernel, so until then only the higher limits count.
effort effort_before_simplifying(const llvm::Function& body);

/// For a lowered kernel. A remark says which limit it has passed.
effort choose_effort(const kernel_module& kernel, const kernel_interface& interface);

/// Sets the effort of all passes while it lives, since they lie too deep to be handed settings.
class effort_scope : llvm::SaveAndRestore<effort> {
public:
  explicit effort_scope(effort spent);
};

effort current_effort();

/// For a part of the current kernel, which may be small enough to deserve more than the whole.
effort effort_on(const llvm::Function& part);

/// Whether that effort allows for the pass of LLVM's whose class has this name.
bool affords(effort spent, llvm::StringRef llvm_pass);

/// Has LLVM's back end skip all that it can.
void hurry_code_generation(llvm::Function& code);

} // namespace hcamp::compiler
