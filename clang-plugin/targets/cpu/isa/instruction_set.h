/// \file
/// One kind of x86-64 processor that kernels are compiled for.
#pragma once

#include "targets/cpu/isa/costs.h"

#include <hcamp/kernel_abi.h>

#include <llvm/Target/TargetMachine.h>

namespace hcamp::compiler::cpu {

constexpr unsigned cache_line_bytes = 64;

struct instruction_set {
  instruction_set(hcamp_target image_target, llvm::StringRef triple, llvm::StringRef processor,
                  llvm::StringRef features);

  /// Makes the back end compile the function for this processor.
  void apply_to(llvm::Function& function) const;

  hcamp_target target;
  std::shared_ptr<llvm::TargetMachine> machine;
  cost_table costs = sse2_costs;
  unsigned register_lanes = 4; ///< Of 32 bits each.
  unsigned registers = 16;
  bool has_masked_access = false;
  bool has_mask_registers = false;
  bool has_fused_multiply_add = false;
};

} // namespace hcamp::compiler::cpu
