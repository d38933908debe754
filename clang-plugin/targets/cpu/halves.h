/// \file
/// The two halves of the CPU's pipeline. All instruction sets share the first.
#pragma once

#include "targets/cpu/axes/axes.h"
#include "targets/cpu/isa/instruction_set.h"
#include "targets/cpu/regions/barrier_split.h"

namespace hcamp::compiler::cpu {

struct split_kernel {
  std::unique_ptr<llvm::Module> module;
  kernel_interface interface; ///< Describes the regions, whose axes may not be the launch's.
  launch_axes axes;
  scratch_layout scratch;
  region_set regions;
  bool waits; ///< A thread may wait for another of its tile.
};

struct splitting {
  bool optimises;
  bool has_whole_wavefronts; ///< The code will run a wavefront's 64 lanes at once.
  bool reports;
};

/// Adds to `launch` what the runtime must know of the result.
split_kernel split_into_regions(kernel_module kernel, kernel_interface& launch, splitting how);

struct versioning {
  bool optimises;
  bool reports;
  bool is_for_cut_tiles = false; ///< See region_role.
};

/// Plans and makes the code for one instruction set.
image compile_version(const split_kernel& split, const instruction_set& processor, versioning how);

} // namespace hcamp::compiler::cpu
