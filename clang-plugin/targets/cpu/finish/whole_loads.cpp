#include "targets/cpu/finish/whole_loads.h"

#include "targets/cpu/thread/region_analysis.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {

void unmask_scratch_loads(llvm::Function& entry, std::uint64_t scratch_bytes) {
  using namespace llvm::PatternMatch;
  loop_analysis analysis(entry);
  llvm::ScalarEvolution& evolution = analysis.evolution();
  const llvm::SCEV* const scratch = evolution.getSCEV(entry.getArg(2));
  for (llvm::Instruction& load : llvm::make_early_inc_range(llvm::instructions(entry))) {
    llvm::Value* address = nullptr;
    std::uint64_t alignment = 0;
    if (!match(&load,
               m_MaskedLoad(m_Value(address), m_ConstantInt(alignment), m_Value(), m_Undef())))
      continue;
    const std::uint64_t bytes = entry.getDataLayout().getTypeStoreSize(load.getType());
    const llvm::SCEV* const offset = evolution.getMinusSCEV(evolution.getSCEV(address), scratch);
    if (bytes > scratch_bytes || llvm::isa<llvm::SCEVCouldNotCompute>(offset) ||
        evolution.getUnsignedRangeMax(offset).ugt(scratch_bytes - bytes))
      continue;
    llvm::IRBuilder<> builder(&load);
    primitive::replace(load,
                       builder.CreateAlignedLoad(load.getType(), address, llvm::Align(alignment)));
  }
}

} // namespace hcamp::compiler::cpu
