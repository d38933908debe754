/// \file
/// The part of value_ranges that narrows a value by the tests that a thread has passed.
#include "analysis/value_ranges.h"

#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::ranges {
namespace {

using llvm::CmpInst;
using llvm::Instruction;
using namespace llvm::PatternMatch;

hcamp_range_operation operation_for(CmpInst::Predicate predicate) {
  constexpr std::array operations = {HCAMP_RANGE_EQUAL,          HCAMP_RANGE_UNEQUAL,
                                     HCAMP_RANGE_ABOVE_UNSIGNED, HCAMP_RANGE_AT_LEAST_UNSIGNED,
                                     HCAMP_RANGE_BELOW_UNSIGNED, HCAMP_RANGE_AT_MOST_UNSIGNED,
                                     HCAMP_RANGE_ABOVE,          HCAMP_RANGE_AT_LEAST,
                                     HCAMP_RANGE_BELOW,          HCAMP_RANGE_AT_MOST};
  static_assert(CmpInst::ICMP_SLE - CmpInst::ICMP_EQ + 1 == operations.size());
  return operations[predicate - CmpInst::ICMP_EQ];
}

/// The operand of a sum, a difference or an extension by which it leads to `value`.
llvm::Use* operand_towards(const llvm::Value* value, llvm::Value* sum, unsigned depth = 3) {
  if (depth == 0 || !(match(sum, m_AddLike(m_Value(), m_Value())) ||
                      llvm::isa<llvm::SubOperator, llvm::SExtInst, llvm::ZExtInst>(sum)))
    return nullptr;
  for (llvm::Use& operand : llvm::cast<llvm::User>(sum)->operands())
    if (operand == value || operand_towards(value, operand, depth - 1) != nullptr)
      return &operand;
  return nullptr;
}

/// A sum in any order of its terms.
struct term_list {
  explicit term_list(llvm::Value* sum) { add(sum, true, 4); }

  void add(llvm::Value* sum, bool is_added, unsigned depth) {
    llvm::Value* left = nullptr;
    llvm::Value* right = nullptr;
    const bool subtracts = match(sum, m_Sub(m_Value(left), m_Value(right)));
    if (const auto* const number = llvm::dyn_cast<llvm::ConstantInt>(sum)) {
      constant += is_added ? number->getZExtValue() : -number->getZExtValue();
    } else if (depth > 0 && (subtracts || match(sum, m_AddLike(m_Value(left), m_Value(right))))) {
      add(left, is_added, depth - 1);
      add(right, is_added != subtracts, depth - 1);
    } else {
      terms.emplace_back(sum, is_added);
    }
  }

  /// Gives false, and leaves no sense, unless it has all of the part's terms.
  bool remove(const term_list& part) {
    constant -= part.constant;
    return llvm::all_of(part.terms, [&](const auto& term) {
      auto* const found = llvm::find(terms, term);
      return found != terms.end() && (terms.erase(found), true);
    });
  }

  llvm::SmallVector<std::pair<llvm::Value*, bool>> terms;
  std::uint64_t constant = 0;
};

} // namespace

step value_ranges::narrowed(llvm::Value* value, step range, const fact& known, const fact* all) {
  for (const bool is_left : {true, false}) {
    llvm::Value* const side = is_left ? known.left : known.right;
    if (side != value && operand_towards(value, side) == nullptr)
      continue;
    CmpInst::Predicate predicate =
        is_left ? known.predicate : CmpInst::getSwappedPredicate(known.predicate);
    if (predicate == CmpInst::ICMP_NE)
      for (const fact* other : facts_after(nullptr, all))
        if (other->supposed && other->supposed->unequal_means)
          predicate = *other->supposed->unequal_means;
    const step limit = of(is_left ? known.right : known.left, known.earlier);
    const step passing = steps_.combine(operation_for(predicate), bits_of(side),
                                        side == value ? range : of(side, known.earlier), limit);
    range = side == value ? passing
                          : steps_.combine(HCAMP_RANGE_EQUAL, 64, range,
                                           through(value, side, passing, known.earlier));
  }
  return range;
}

/// What the sum's range says about one of its terms.
step value_ranges::through(llvm::Value* value, llvm::Value* sum, step range, const fact* known) {
  while (sum != value) {
    const llvm::Use& term = *operand_towards(value, sum);
    const unsigned bits = bits_of(term);
    if (llvm::isa<llvm::CastInst>(sum)) {
      range = steps_.combine(HCAMP_RANGE_ADD, bits, range, steps_.constant(0));
    } else {
      const step other = of(term.getUser()->getOperand(1 - term.getOperandNo()), known);
      if (!llvm::isa<llvm::SubOperator>(sum))
        range = steps_.combine(HCAMP_RANGE_SUBTRACT, bits, range, other);
      else if (term.getOperandNo() == 0)
        range = steps_.combine(HCAMP_RANGE_ADD, bits, range, other);
      else
        range = steps_.combine(HCAMP_RANGE_SUBTRACT, bits, other, range);
    }
    sum = term;
  }
  return range;
}

/// Empty if the facts that came after `given` cannot all hold.
step value_ranges::possibility(const fact* known, const fact* given) {
  step all = steps_.constant(0);
  for (const fact* next : facts_after(given, known)) {
    if (next->supposed)
      continue;
    if (!possibilities_.contains(next)) {
      const step left = of(next->left, next->earlier);
      const step right = of(next->right, next->earlier);
      possibilities_[next] =
          steps_[left].is_open() || steps_[right].is_open()
              ? steps_.constant(0)
              : steps_.combine(operation_for(next->predicate), bits_of(next->left), left, right);
    }
    all = steps_.provided(possibilities_[next], all);
  }
  return all;
}

/// Uses a comparison of the two operands, if there was one.
step value_ranges::of_difference(Instruction& difference, const fact* known) {
  const unsigned bits = bits_of(&difference);
  llvm::Value* const left = difference.getOperand(0);
  llvm::Value* const right = difference.getOperand(1);
  const step minuend = of(left, known);
  const step subtrahend = of(right, known);
  const step zero = steps_.constant(0);
  step range = steps_.combine(HCAMP_RANGE_SUBTRACT, bits, minuend, subtrahend);
  for (const fact* next : facts_after(nullptr, known)) {
    if (std::minmax(next->left, next->right) != std::minmax(left, right))
      continue;
    const CmpInst::Predicate predicate =
        next->left == left ? next->predicate : CmpInst::getSwappedPredicate(next->predicate);
    if (predicate == CmpInst::ICMP_UGE || predicate == CmpInst::ICMP_UGT) {
      range = steps_.combine(HCAMP_RANGE_AT_MOST_UNSIGNED, bits, range, minuend);
    } else if (CmpInst::isSigned(predicate) && bits < 64) {
      const step exact = steps_.combine(HCAMP_RANGE_SUBTRACT, 64, minuend, subtrahend);
      range = steps_.combine(HCAMP_RANGE_ADD, bits,
                             steps_.combine(operation_for(predicate), 64, exact, zero), zero);
    }
  }
  return range;
}

/// For such as `row + x + dx` after a test of `x + dx`.
step value_ranges::with_tested_parts(Instruction& sum, step range, const fact* known) {
  const unsigned bits = bits_of(&sum);
  const term_list whole(&sum);
  if (whole.terms.size() < 2)
    return range;
  llvm::SmallPtrSet<const llvm::Value*, 4> seen = {&sum, sum.getOperand(0), sum.getOperand(1)};
  for (const fact* next : facts_after(nullptr, known))
    for (llvm::Value* side : {next->left, next->right}) {
      if (next->supposed || side->getType() != sum.getType() || !seen.insert(side).second)
        continue;
      const term_list part(side);
      term_list rest = whole;
      if (part.terms.size() < 2 || !rest.remove(part))
        continue;
      // The part's own terms must not lead back here.
      step total = narrowed_by_all(side, of(side, next->earlier), known);
      for (const auto& [term, is_added] : rest.terms)
        total = steps_.combine(is_added ? HCAMP_RANGE_ADD : HCAMP_RANGE_SUBTRACT, bits, total,
                               of(term, known));
      total = steps_.combine(HCAMP_RANGE_ADD, bits, total,
                             steps_.constant(llvm::SignExtend64(rest.constant, bits)));
      range = steps_.combine(HCAMP_RANGE_EQUAL, 64, range, total);
    }
  return range;
}

step value_ranges::narrowed_by_all(llvm::Value* value, step range, const fact* known) {
  // A test tells nothing new about a single value.
  if (!steps_[range].is_same_for_all)
    for (const fact* next : facts_after(nullptr, known))
      if (!next->supposed)
        range = narrowed(value, range, *next, known);
  return range;
}

} // namespace hcamp::compiler::ranges
