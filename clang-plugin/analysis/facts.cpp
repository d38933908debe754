#include "analysis/facts.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hcamp::compiler::ranges {

using llvm::CmpInst;
using namespace llvm::PatternMatch;

llvm::SmallVector<const fact*> facts_after(const fact* given, const fact* known) {
  constexpr unsigned most_facts = 48;
  llvm::SmallVector<const fact*> list;
  for (; known != given && known != nullptr && list.size() < most_facts; known = known->earlier)
    list.push_back(known);
  std::ranges::reverse(list);
  return list;
}

fact_tree::fact_tree(const llvm::DominatorTree& dominators) : dominators_(dominators) {
  for (const llvm::DomTreeNode* node : llvm::depth_first(dominators.getRootNode()))
    if (const llvm::DomTreeNode* const above = node->getIDom()) {
      const fact* const known = on_entering(in(above->getBlock()), node->getBlock());
      in_block_[node->getBlock()] = known;
    }
}

const fact* fact_tree::comparing(const fact* known, CmpInst::Predicate predicate, llvm::Value* left,
                                 llvm::Value* right) {
  if (!left->getType()->isIntegerTy() || left->getType()->getIntegerBitWidth() > 64)
    return known;
  // No operand of an `or` is greater than it as an unsigned number, or negative unless it is.
  llvm::Value* first = nullptr;
  llvm::Value* second = nullptr;
  if (match(left, m_Or(m_Value(first), m_Value(second))) &&
      (predicate == CmpInst::ICMP_ULT || predicate == CmpInst::ICMP_ULE ||
       (predicate == CmpInst::ICMP_SGT && match(right, m_AllOnes())) ||
       ((predicate == CmpInst::ICMP_SGE || predicate == CmpInst::ICMP_EQ) &&
        match(right, m_Zero()))) &&
      !match(left, m_DisjointOr(m_Value(), m_Value())))
    known = comparing(comparing(known, predicate, first, right), predicate, second, right);

  const fact*& found = known_[{known, predicate, left, right}];
  if (found == nullptr)
    found = &all_.emplace_back(fact{known, predicate, left, right});
  return found;
}

const fact* fact_tree::with(const fact* known, llvm::Value* condition, bool is_true) {
  constexpr unsigned most_depth = 12;
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  if (depth_ > most_depth)
    return known;
  llvm::Value* first = nullptr;
  llvm::Value* second = nullptr;
  if (match(condition, m_Not(m_Value(first))))
    return with(known, first, !is_true);
  if (match(condition, m_Freeze(m_Value(first))))
    return with(known, first, is_true);
  if (is_true ? match(condition, m_LogicalAnd(m_Value(first), m_Value(second)))
              : match(condition, m_LogicalOr(m_Value(first), m_Value(second))))
    return with(with(known, first, is_true), second, is_true);
  if (const auto* const test = llvm::dyn_cast<llvm::ICmpInst>(condition))
    return comparing(known, is_true ? test->getPredicate() : test->getInversePredicate(),
                     test->getOperand(0), test->getOperand(1));

  llvm::Constant* const outcome = llvm::ConstantInt::getBool(condition->getContext(), is_true);
  // What is left of `&&` or `||` where it stays a branch: only one edge can give this outcome.
  if (const auto* const phi = llvm::dyn_cast<llvm::PHINode>(condition)) {
    const auto may_give = [&](const llvm::Value* value) {
      return value == outcome || !llvm::isa<llvm::ConstantInt>(value);
    };
    if (llvm::count_if(phi->incoming_values(), may_give) != 1)
      return known;
    const llvm::Use& source = *llvm::find_if(phi->incoming_values(), may_give);
    const llvm::BasicBlock* const from = phi->getIncomingBlock(source);
    if (dominators_.dominates(phi->getParent(), from))
      return known;
    const llvm::BasicBlock* const fork = dominators_[phi->getParent()]->getIDom()->getBlock();
    return with(along(known, fork, from, phi->getParent()), source, is_true);
  }
  return llvm::isa<llvm::TruncInst>(condition)
             ? comparing(known, CmpInst::ICMP_EQ, condition, outcome)
             : known;
}

const fact* fact_tree::over_edge(const fact* known, const llvm::BasicBlock* from,
                                 const llvm::BasicBlock* to) {
  const llvm::Instruction* const end = from->getTerminator();
  if (llvm::count(llvm::successors(end), to) != 1)
    return known;
  if (const auto* const branch = llvm::dyn_cast<llvm::BranchInst>(end))
    return branch->isConditional()
               ? with(known, branch->getCondition(), branch->getSuccessor(0) == to)
               : known;
  constexpr unsigned most_cases = 8;
  if (const auto* const choice = llvm::dyn_cast<llvm::SwitchInst>(end))
    for (const auto& option : choice->cases()) {
      auto* const value = const_cast<llvm::ConstantInt*>(option.getCaseValue());
      if (option.getCaseSuccessor() == to)
        return comparing(known, CmpInst::ICMP_EQ, choice->getCondition(), value);
      if (choice->getDefaultDest() == to && choice->getNumCases() <= most_cases)
        known = comparing(known, CmpInst::ICMP_NE, choice->getCondition(), value);
    }
  return known;
}

const fact* fact_tree::on_entering(const fact* known, const llvm::BasicBlock* block) {
  const llvm::BasicBlock* const above = dominators_[block]->getIDom()->getBlock();
  const bool has_one_way_in = llvm::all_of(llvm::predecessors(block), [&](const auto* before) {
    return before == above || dominators_.dominates(block, before);
  });
  return has_one_way_in ? over_edge(known, above, block) : known;
}

const fact* fact_tree::along(const fact* known, const llvm::BasicBlock* start,
                             const llvm::BasicBlock* from, const llvm::BasicBlock* to) {
  constexpr unsigned most_blocks = 32;
  llvm::SmallVector<const llvm::BasicBlock*> way;
  for (const llvm::DomTreeNode* node = dominators_[from];
       node != nullptr && node->getBlock() != start && way.size() < most_blocks;
       node = node->getIDom())
    way.push_back(node->getBlock());
  for (const llvm::BasicBlock* block : llvm::reverse(way))
    known = on_entering(known, block);
  return over_edge(known, from, to);
}

const fact* fact_tree::again(const fact* known, const fact& other) {
  return other.supposed ? supposing(known, *llvm::cast<llvm::PHINode>(other.left), *other.supposed)
                        : comparing(known, other.predicate, other.left, other.right);
}

const fact* fact_tree::supposing(const fact* known, llvm::PHINode& counter,
                                 fact::hypothesis supposed) {
  return &all_.emplace_back(fact{.earlier = known, .left = &counter, .supposed = supposed});
}

} // namespace hcamp::compiler::ranges
