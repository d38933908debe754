#include "lowering/small_locals.h"

#include "analysis/accesses.h"
#include <llvm/IR/IRBuilder.h>

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Operator.h>

#include <numeric>

namespace hcamp::compiler {
namespace {

/// A local, and an offset in it.
using local_element = std::pair<llvm::AllocaInst*, std::int64_t>;

/// `base` plus `offset` plus a multiple of each index.
struct split_address {
  explicit split_address(llvm::Value* address) : base(address) {
    for (llvm::GetElementPtrInst* step = nullptr;
         (step = llvm::dyn_cast<llvm::GetElementPtrInst>(base)) != nullptr;
         base = step->getPointerOperand())
      step->collectOffset(step->getDataLayout(), offset.getBitWidth(), indices, offset);
  }

  llvm::Value* base;
  llvm::APInt offset{64, 0};
  llvm::MapVector<llvm::Value*, llvm::APInt> indices;
};

class element_finder {
public:
  element_finder(const llvm::Instruction& access, const control_flow& flow, std::size_t most)
      : bytes_(access_bytes(access)), flow_(flow), most_(most) {}

  /// Gives false unless the address, plus `further`, can only be one of a few elements.
  bool collect(llvm::Value* address, std::int64_t further) {
    const split_address parts(address);
    further += parts.offset.getSExtValue();
    if (auto* const local = llvm::dyn_cast<llvm::AllocaInst>(parts.base))
      return collect_in(*local, parts, further);
    auto* const choice = llvm::dyn_cast<llvm::Instruction>(parts.base);
    if (!parts.indices.empty() || !llvm::isa_and_nonnull<llvm::PHINode, llvm::SelectInst>(choice) ||
        (llvm::isa<llvm::PHINode>(choice) && flow_.loops().isLoopHeader(choice->getParent())) ||
        ++choices_ > most_)
      return false;
    return llvm::all_of(llvm::drop_begin(choice->operands(), llvm::isa<llvm::SelectInst>(choice)),
                        [&](llvm::Value* side) { return collect(side, further); });
  }

  llvm::SmallSetVector<local_element, 16> elements;

private:
  bool collect_in(llvm::AllocaInst& local, const split_address& parts, std::int64_t offset) {
    const auto size =
        static_cast<std::int64_t>(local.getAllocationSize(local.getDataLayout())->getFixedValue());
    std::int64_t step = 0;
    for (const auto& [index, scale] : parts.indices)
      step = std::gcd(step, scale.getSExtValue());
    // An index counted in bytes may be anything.
    if (step != 0 && step < bytes_)
      return false;
    if (step != 0)
      offset = (offset % step + step) % step;
    for (; offset >= 0 && offset + bytes_ <= size && elements.size() <= most_;
         offset += step != 0 ? step : size)
      elements.insert({&local, offset});
    return !elements.empty() && elements.size() <= most_;
  }

  std::int64_t bytes_;
  const control_flow& flow_;
  std::size_t most_;
  std::size_t choices_ = 0;
};

/// Computes, in front of `place`, whether the address is that of the element.
llvm::Value* points_at(llvm::Value* address, local_element element, llvm::Instruction* place) {
  const split_address parts(address);
  element.second -= parts.offset.getSExtValue();
  llvm::IRBuilder<> builder(place);
  if (auto* const choice = llvm::dyn_cast<llvm::SelectInst>(parts.base)) {
    llvm::Value* const if_true = points_at(choice->getTrueValue(), element, place);
    return builder.CreateSelect(choice->getCondition(), if_true,
                                points_at(choice->getFalseValue(), element, place));
  }
  if (auto* const phi = llvm::dyn_cast<llvm::PHINode>(parts.base)) {
    llvm::PHINode* const answer = llvm::IRBuilder<>(phi).CreatePHI(builder.getInt1Ty(), 0);
    for (const auto& [side, from] : llvm::zip(phi->incoming_values(), phi->blocks()))
      answer->addIncoming(answer->getBasicBlockIndex(from) >= 0
                              ? answer->getIncomingValueForBlock(from)
                              : points_at(side, element, from->getTerminator()),
                          from);
    return answer;
  }
  if (parts.base != element.first)
    return builder.getFalse();
  // With one index, the test keeps that index's type once it is simplified.
  std::int64_t unit = 0;
  for (const auto& [index, scale] : parts.indices)
    unit = std::gcd(unit, scale.getSExtValue());
  if (unit == 0 || element.second % unit != 0)
    return builder.getInt1(unit == 0 && element.second == 0);
  llvm::Value* sum = builder.getInt64(0);
  for (const auto& [index, scale] : parts.indices)
    sum = builder.CreateAdd(builder.CreateMul(builder.CreateSExtOrTrunc(index, sum->getType()),
                                              builder.getInt(scale.sdiv(unit))),
                            sum);
  return builder.CreateICmpEQ(sum, builder.getInt64(element.second / unit));
}

void choose_among(llvm::Instruction& access, llvm::ArrayRef<local_element> elements) {
  llvm::IRBuilder<> builder(&access);
  llvm::Value* loaded = nullptr;
  for (const local_element& element : elements) {
    llvm::Value* const is_meant =
        points_at(llvm::getLoadStorePointerOperand(&access), element, &access);
    llvm::Value* const address =
        builder.CreateInBoundsPtrAdd(element.first, builder.getInt64(element.second));
    const llvm::Align alignment = llvm::commonAlignment(element.first->getAlign(), element.second);
    llvm::Value* const held =
        builder.CreateAlignedLoad(llvm::getLoadStoreType(&access), address, alignment);
    if (llvm::isa<llvm::StoreInst>(access))
      builder.CreateAlignedStore(builder.CreateSelect(is_meant, access.getOperand(0), held),
                                 address, alignment);
    else
      loaded = loaded != nullptr ? builder.CreateSelect(is_meant, held, loaded) : held;
  }
  if (loaded != nullptr)
    access.replaceAllUsesWith(loaded);
  access.eraseFromParent();
}

} // namespace

bool choose_among_local_elements(const control_flow& flow, const shape_analysis& shapes) {
  // A loop that threads leave at different times may stay scalar, where each choice costs in full.
  constexpr std::size_t most_elements = 16, most_in_uneven_loop = 8, most_in_all = 512;
  std::vector<std::pair<llvm::Instruction*, llvm::SmallVector<local_element>>> found;
  std::size_t total = 0;
  for (llvm::BasicBlock* block : flow.order())
    for (llvm::Instruction& access : *block) {
      llvm::Value* const address = llvm::getLoadStorePointerOperand(&access);
      if (!is_plain_access(access) || shapes.of(address).is_uniform())
        continue;
      // A local's own address differs between threads, which says nothing about the index.
      const split_address parts(address);
      if (llvm::isa<llvm::AllocaInst>(parts.base) && llvm::all_of(parts.indices, [&](auto& term) {
            return shapes.of(term.first).is_uniform();
          }))
        continue;
      element_finder finder(
          access, flow, shapes.diverges(flow.loop_of(block)) ? most_in_uneven_loop : most_elements);
      if (finder.collect(address, 0)) {
        total += finder.elements.size();
        found.emplace_back(&access, finder.elements.getArrayRef());
      }
    }
  if (found.empty() || total > most_in_all)
    return false;
  for (const auto& [access, elements] : found)
    choose_among(*access, elements);
  return true;
}

} // namespace hcamp::compiler
