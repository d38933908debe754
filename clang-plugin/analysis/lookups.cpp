#include "analysis/lookups.h"

#include "analysis/roots.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

namespace hcamp::compiler {
namespace {

/// A larger bound is rather that of the index's type.
constexpr std::uint64_t most_elements = 1 << 20;

/// A clamp between unknown bounds, such as a range test's, is taken to change nothing.
llvm::ConstantRange likely_range(const llvm::Value* index, const llvm::DataLayout& layout) {
  llvm::ConstantRange known =
      llvm::ConstantRange::fromKnownBits(llvm::computeKnownBits(index, layout), /*IsSigned=*/false)
          .intersectWith(llvm::computeConstantRange(index, /*ForSigned=*/false));
  if (known.getUnsignedMax().ult(most_elements) ||
      !llvm::isa<llvm::SExtInst, llvm::ZExtInst, llvm::MinMaxIntrinsic, llvm::FreezeInst>(index))
    return known;
  return likely_range(llvm::cast<llvm::Instruction>(index)->getOperand(0), layout);
}

} // namespace

lookup classify_lookup(const llvm::LoadInst& load) {
  lookup found;
  const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(load.getPointerOperand());
  while (step != nullptr && step->hasAllConstantIndices())
    step = llvm::dyn_cast<llvm::GetElementPtrInst>(step->getPointerOperand());
  if (step == nullptr)
    return found;
  const llvm::Value* const index = step->getOperand(step->getNumOperands() - 1);
  const llvm::DataLayout& layout = load.getDataLayout();
  if (const llvm::ConstantRange range = likely_range(index, layout);
      !range.isEmptySet() && range.getUnsignedMax().ult(most_elements)) {
    found.least_index = range.getUnsignedMin().getZExtValue();
    found.most_bytes = (range.getUnsignedMax().getZExtValue() - found.least_index + 1) *
                       layout.getTypeStoreSize(load.getType());
  } else if (const std::uint64_t whole = variable_bytes(*without_offsets(step), layout)) {
    found.most_bytes = whole;
  }

  constexpr std::size_t most_sources = 48;
  llvm::SmallSetVector<const llvm::Value*, 16> sources;
  sources.insert(index);
  for (std::size_t next = 0; next < std::min(sources.size(), most_sources); ++next) {
    const auto* const source = llvm::dyn_cast<llvm::Instruction>(sources[next]);
    // The thread's position, or the number of a row.
    if (llvm::isa<llvm::Argument>(sources[next]) ||
        (source != nullptr && source->getOpcode() == llvm::Instruction::Mul &&
         !llvm::isa<llvm::Constant>(source->getOperand(1))))
      found.may_be_in_table = false;
    if (source == nullptr || llvm::isa<llvm::LoadInst, llvm::CmpInst>(source))
      continue;
    if (source->getOpcode() == llvm::Instruction::Xor &&
        !llvm::isa<llvm::Constant>(source->getOperand(1)))
      found.may_follow_threads = false;
    sources.insert(source->value_op_begin(), source->value_op_end());
  }
  return found;
}

} // namespace hcamp::compiler
