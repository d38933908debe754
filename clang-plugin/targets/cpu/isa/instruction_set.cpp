#include "targets/cpu/isa/instruction_set.h"

#include "ir/llvm_passes.h"

#include <llvm/IR/Function.h>
#include <llvm/MC/MCSubtargetInfo.h>

namespace hcamp::compiler::cpu {

instruction_set::instruction_set(hcamp_target image_target, llvm::StringRef triple,
                                 llvm::StringRef processor, llvm::StringRef features)
    : target(image_target),
      // Without this, a gather is expanded into a branch for each lane.
      machine(make_target_machine(
          triple, processor, (features + (features.empty() ? "" : ",") + "+fast-gather").str())) {
  const llvm::MCSubtargetInfo& processor_info = *machine->getMCSubtargetInfo();
  has_fused_multiply_add = processor_info.checkFeatures("+fma");
  if (processor_info.checkFeatures("+avx512f,+avx512bw,+avx512dq,+avx512vl")) {
    costs = avx512_costs;
    register_lanes = 16;
    registers = 32;
    has_masked_access = has_mask_registers = true;
  } else if (processor_info.checkFeatures("+avx2")) {
    costs = avx2_costs;
    register_lanes = 8;
    has_masked_access = true;
  }
}

void instruction_set::apply_to(llvm::Function& function) const {
  const std::string register_bits = std::to_string(register_lanes * 32);
  function.addFnAttr("target-cpu", machine->getTargetCPU());
  function.addFnAttr("target-features", machine->getTargetFeatureString());
  function.addFnAttr("min-legal-vector-width", register_bits);
  function.addFnAttr("prefer-vector-width", register_bits);
  function.addFnAttr("no-trapping-math", "true");
}

} // namespace hcamp::compiler::cpu
