#include "analysis/pieces.h"

#include "analysis/harmless_copy.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler {
namespace {

using namespace llvm::PatternMatch;
using llvm::Instruction;
using llvm::Value;

bool is_index_type(const llvm::Type* type) {
  return type->isIntegerTy() && type->getIntegerBitWidth() >= 8 && type->getIntegerBitWidth() <= 64;
}

/// If all that is asked of an `or` is its sign, or whether it is zero.
std::optional<border::kind> question_about(const Instruction& bits) {
  using llvm::CmpInst;
  const Instruction* whole = &bits;
  for (unsigned depth = 0; depth < 8 && whole->hasOneUse(); ++depth) {
    if (!match(whole, m_Or(m_Value(), m_Value())) || match(whole, m_AddLike(m_Value(), m_Value())))
      break;
    whole = whole->user_back();
    if (match(whole, m_SpecificICmp(CmpInst::ICMP_SLT, m_Value(), m_Zero())) ||
        match(whole, m_SpecificICmp(CmpInst::ICMP_SGT, m_Value(), m_AllOnes())))
      return border::kind::signs;
    if (CmpInst::Predicate predicate{};
        match(whole, m_ICmp(predicate, m_Value(), m_Zero())) && CmpInst::isEquality(predicate))
      return border::kind::zeros;
  }
  return std::nullopt;
}

} // namespace

class piece_analysis::classifier {
public:
  using result = std::optional<affine_form>;

  classifier(piece_analysis& found, const control_flow& flow) : found_(found), flow_(flow) {}

  void find_limit(const llvm::Loop& loop) {
    // Every iteration that has a successor passes these two.
    for (const llvm::BasicBlock* block : {loop.getLoopLatch(), loop.getHeader()}) {
      const auto* const branch = llvm::cast<llvm::BranchInst>(block->getTerminator());
      if (!loop.isLoopExiting(block))
        continue;
      if (const auto limit =
              limit_in(branch->getCondition(), loop.contains(branch->getSuccessor(0)), loop))
        found_.limits_.try_emplace(loop.getHeader(), *limit);
    }
  }

  result classify(Instruction& instruction) {
    if (auto* const phi = llvm::dyn_cast<llvm::PHINode>(&instruction))
      return as_counter(*phi);
    if (!has_harmless_copy(instruction))
      return std::nullopt;
    bool is_known = true, has_stride = false, moves = false;
    for (const Value* operand : instruction.operands()) {
      const result form = found_.form_of(operand);
      is_known &= form.has_value();
      has_stride |= form && form->stride != 0;
      moves |= form && form->moves;
    }
    if (const auto question = has_stride ? question_about(instruction) : std::nullopt)
      return as_joint_test(instruction, *question);
    if (!is_known)
      return std::nullopt;
    if (!has_stride)
      return !moves || has_interval(instruction) ? result({.moves = moves}) : std::nullopt;
    if (auto* const test = llvm::dyn_cast<llvm::ICmpInst>(&instruction))
      return as_test(*test);
    if (!is_index_type(instruction.getType()))
      return std::nullopt;
    const result form = llvm::isa<llvm::MinMaxIntrinsic, llvm::SelectInst>(instruction)
                            ? as_choice(instruction)
                            : as_arithmetic(instruction, moves);
    return form && llvm::isIntN(instruction.getType()->getIntegerBitWidth(),
                                form->stride * most_lanes)
               ? form
               : std::nullopt;
  }

private:
  affine_form operand(const Instruction& instruction, unsigned number) const {
    return *found_.form_of(instruction.getOperand(number));
  }

  result add(Instruction& instruction, border next, result form) {
    found_.borders_.insert({&instruction, next});
    return form;
  }

  /// For an operation on values that a loop moves, and that all threads share.
  bool has_interval(const Instruction& instruction) const {
    if (!is_index_type(instruction.getType()) ||
        !is_index_type(instruction.getOperand(0)->getType()))
      return false;
    if (llvm::isa<llvm::CastInst, llvm::FreezeInst, llvm::MinMaxIntrinsic>(instruction) ||
        match(&instruction, m_AddLike(m_Value(), m_Value())) ||
        match(&instruction, m_Sub(m_Value(), m_Value())) || match(&instruction, m_Not(m_Value())))
      return true;
    if (instruction.getOpcode() == Instruction::Mul || instruction.getOpcode() == Instruction::And)
      return operand(instruction, 0).is_fixed() || operand(instruction, 1).is_fixed();
    return (instruction.isShift() || instruction.isIntDivRem()) &&
           operand(instruction, 1).is_fixed();
  }

  result as_joint_test(Instruction& bits, border::kind question) {
    const bool is_fixed = llvm::all_of(bits.operands(), [&](const Value* part) {
      const result form = found_.form_of(part);
      return form && (form->stride != 0 || !form->moves);
    });
    return add(bits, {question}, is_fixed ? result(affine_form()) : std::nullopt);
  }

  result as_test(llvm::ICmpInst& test) {
    const affine_form left = operand(test, 0), right = operand(test, 1);
    const border::kind form = test.isEquality() ? border::kind::equality : border::kind::order;
    if (left.stride == right.stride)
      return add(test, {form}, left.moves || right.moves ? std::nullopt : result(affine_form()));
    // A loop over all threads' numbers meets each of them, as in `j != i`.
    if (test.isEquality() && (left.stride == 0 ? left : right).moves)
      return std::nullopt;
    return add(test, {form}, affine_form());
  }

  /// Whether the value limits a loop over offsets, as in `k <= min(x, taps - 1)` or
  /// `k = max(-radius, -x)`. Most threads then have the limit that does not depend on them.
  bool limits_offsets(const Value& limit, std::int64_t stride, bool looks_further = true) const {
    const auto as_counter = [&](const Value* value) {
      const auto* const phi = llvm::dyn_cast<llvm::PHINode>(value);
      return phi != nullptr && flow_.loops().isLoopHeader(phi->getParent()) ? phi : nullptr;
    };
    return llvm::any_of(limit.users(), [&](const llvm::User* user) {
      if (as_counter(user) != nullptr)
        return stride < 0;
      if (match(user, m_Neg(m_Value())))
        return looks_further && limits_offsets(*user, -stride, false);
      if (!llvm::isa<llvm::ICmpInst>(user))
        return looks_further && match(user, m_Add(m_Value(), m_Constant())) &&
               limits_offsets(*user, stride, false);
      const Value* tested = user->getOperand(user->getOperand(0) == &limit ? 1 : 0);
      match(tested, m_Add(m_Value(tested), m_Value()));
      const llvm::PHINode* const counter = as_counter(tested);
      if (counter == nullptr)
        return false;
      const result start = found_.form_of(counter->getIncomingValueForBlock(
          flow_.loop_of(counter->getParent())->getLoopPreheader()));
      return start ? start->stride == 0 : stride < 0;
    });
  }

  /// Takes the operand that most threads of a long row are likely to get.
  result as_choice(Instruction& choice) {
    const bool is_select = llvm::isa<llvm::SelectInst>(choice);
    const unsigned first = is_select ? 1 : 0;
    const affine_form left = operand(choice, first), right = operand(choice, first + 1);
    if (left.stride == right.stride)
      return is_select ? result({left.stride, left.never_wraps && right.never_wraps,
                                 left.moves || right.moves})
                       : std::nullopt;
    const bool takes_left =
        left.stride != 0 && right.stride != 0
            ? left.stride > right.stride
            : (left.stride == 0) == limits_offsets(choice, left.stride + right.stride);
    return add(
        choice,
        {is_select ? border::kind::choice : border::kind::extreme, takes_left ? first : first + 1},
        takes_left ? left : right);
  }

  result as_arithmetic(Instruction& instruction, bool moves) {
    const auto shape_of = [&](const Value* value) {
      const affine_form form = *found_.form_of(value);
      return form.stride == 0 ? shape::uniform()
                              : shape{shape::kind::linear, form.stride, form.never_wraps, false};
    };
    const shape inside = shape_of_result(instruction, shape_of);
    if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(instruction))
      return add(instruction, {border::kind::extension},
                 affine_form{operand(instruction, 0).stride, true, moves});
    if (inside.is_linear() && !inside.is_guess)
      return affine_form{inside.stride, inside.never_wraps, moves};

    const unsigned index = piecewise_operand(instruction, shape_of);
    const std::int64_t stride = operand(instruction, index).stride;
    if (!operand(instruction, 1 - index).is_fixed())
      return std::nullopt;
    if (instruction.getOpcode() == Instruction::Xor && flips_high_bits(instruction, stride))
      return add(instruction, {border::kind::high_bits, index}, affine_form{stride, false, moves});
    if (!inside.is_linear() || (inside.stride != 0 && inside.stride != stride) ||
        (instruction.isShift() && inside.stride != 0))
      return std::nullopt;
    const border::kind form = instruction.isIntDivRem()   ? border::kind::quotient
                              : instruction.isBinaryOp()  ? border::kind::high_bits
                              : is_magnitude(instruction) ? border::kind::magnitude
                                                          : border::kind::extreme;
    return add(instruction, {form, index},
               inside.stride == 0 ? affine_form() : affine_form{stride, false, moves});
  }

  static bool flips_high_bits(const Instruction& flip, std::int64_t stride) {
    const auto* const bits = llvm::dyn_cast<llvm::ConstantInt>(flip.getOperand(1));
    return bits == nullptr || llvm::MinAlign(bits->getZExtValue(), 0) >=
                                  static_cast<std::uint64_t>(most_lanes * std::abs(stride));
  }

  std::optional<loop_counter> counter_of(llvm::Value* value, const llvm::Loop& loop) const {
    loop_counter found{llvm::dyn_cast<llvm::PHINode>(value)};
    if (found.phi == nullptr || found.phi->getParent() != loop.getHeader() ||
        !is_index_type(value->getType()))
      return std::nullopt;
    found.start = found.phi->getIncomingValueForBlock(loop.getLoopPreheader());
    found.next =
        llvm::dyn_cast<Instruction>(found.phi->getIncomingValueForBlock(loop.getLoopLatch()));
    if (found.next == nullptr ||
        (!match(found.next, m_c_Add(m_Specific(value), m_Value(found.step))) &&
         !match(found.next, m_Sub(m_Specific(value), m_Value(found.step)))))
      return std::nullopt;
    const result step = found_.form_of(found.step);
    return found_.form_of(found.start) && step && step->is_fixed() ? std::optional(found)
                                                                   : std::nullopt;
  }

  result as_counter(llvm::PHINode& phi) {
    const llvm::Loop* const loop = flow_.loop_of(phi.getParent());
    const auto limit = found_.limits_.find(phi.getParent());
    const auto counter = limit != found_.limits_.end() ? counter_of(&phi, *loop) : std::nullopt;
    if (!counter)
      return std::nullopt;
    // Another counter's range tells the number of iterations only if its step is known.
    const auto* const pace = llvm::dyn_cast<llvm::ConstantInt>(limit->second.counter.step);
    if (limit->second.counter.phi != &phi && (pace == nullptr || pace->isZero()))
      return std::nullopt;
    found_.counters_[&phi] = *counter;
    const affine_form start = *found_.form_of(counter->start);
    return affine_form{start.stride, start.never_wraps && counter->next->hasNoSignedWrap(), true};
  }

  std::optional<loop_limit> limit_in(Value* condition, bool holds, const llvm::Loop& loop,
                                     unsigned depth = 0) const {
    Value* left = nullptr;
    Value* right = nullptr;
    if (depth < 3 && (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
                            : match(condition, m_LogicalOr(m_Value(left), m_Value(right))))) {
      const std::optional<loop_limit> first = limit_in(left, holds, loop, depth + 1);
      return first ? first : limit_in(right, holds, loop, depth + 1);
    }
    auto* const test = llvm::dyn_cast<llvm::ICmpInst>(condition);
    for (unsigned side = 0; test != nullptr && side < 2; ++side) {
      Value* const tested = test->getOperand(side);
      std::optional<loop_counter> counter = counter_of(tested, loop);
      if (const auto* const next = llvm::dyn_cast<llvm::BinaryOperator>(tested))
        for (Value* before : next->operands())
          if (const auto own = counter_of(before, loop); own && own->next == next)
            counter = own;
      const result bound = found_.form_of(test->getOperand(1 - side));
      if (!counter || !bound || bound->stride != found_.form_of(counter->start)->stride)
        continue;
      auto goes_on = holds ? test->getPredicate() : test->getInversePredicate();
      if (side == 1)
        goes_on = llvm::CmpInst::getSwappedPredicate(goes_on);
      if (test->isRelational() ||
          (goes_on == llvm::CmpInst::ICMP_NE && !bound->moves &&
           !found_.form_of(counter->start)->moves &&
           match(counter->next, m_Add(m_Value(), m_CombineOr(m_One(), m_AllOnes())))))
        return loop_limit{*counter, test, test->getOperand(1 - side), goes_on,
                          tested == counter->next};
    }
    return std::nullopt;
  }

  piece_analysis& found_;
  const control_flow& flow_;
};

piece_analysis::piece_analysis(const control_flow& flow, Value& position,
                               llvm::function_ref<bool(const Value&)> is_given) {
  for (const llvm::Argument& parameter : flow.order().front()->getParent()->args())
    if (is_given(parameter))
      forms_[&parameter] = {};
  forms_[&position] = {.stride = 1};
  classifier judge(*this, flow);
  for (llvm::BasicBlock* block : flow.order()) {
    if (flow.loops().isLoopHeader(block))
      judge.find_limit(*flow.loop_of(block));
    for (Instruction& instruction : *block) {
      if (!llvm::isa<llvm::LoadInst>(instruction)) {
        if (const std::optional<affine_form> form = judge.classify(instruction))
          forms_[&instruction] = *form;
      } else if (is_given(instruction) && form_of(instruction.getOperand(0))) {
        forms_[&instruction] = {};
      }
    }
  }
  keep_what_matters(flow);
}

std::optional<affine_form> piece_analysis::form_of(const Value* value) const {
  if (llvm::isa<llvm::Constant>(value))
    return affine_form();
  const auto found = forms_.find(value);
  return found != forms_.end() ? std::optional(found->second) : std::nullopt;
}

void piece_analysis::keep_what_matters(const control_flow& flow) {
  llvm::SetVector<const Value*> in_addresses, needed;
  for (const llvm::BasicBlock* block : flow.order())
    for (const Instruction& instruction : *block)
      if (const Value* const address = llvm::getLoadStorePointerOperand(&instruction))
        in_addresses.insert(address);
  for (std::size_t next = 0; next < in_addresses.size(); ++next)
    if (const auto* const step = llvm::dyn_cast<Instruction>(in_addresses[next]))
      in_addresses.insert(step->value_op_begin(), step->value_op_end());

  for (const auto& [instruction, next] : borders_) {
    // The shapes already know such an extension to be linear.
    const bool is_harmless =
        next.form == border::kind::extension &&
        extends_linearly(*instruction, {shape::kind::linear, form_of(instruction)->stride,
                                        form_of(instruction->getOperand(0))->never_wraps, false});
    if (next.is_test() || (in_addresses.contains(instruction) && !is_harmless))
      needed.insert(instruction);
  }
  for (std::size_t next = 0; next < needed.size(); ++next) {
    if (const auto* const phi = llvm::dyn_cast<llvm::PHINode>(needed[next])) {
      const loop_limit& end = limit(*phi);
      for (const Value* part : {counter(*phi).start, counter(*phi).step, end.counter.start,
                                end.counter.step, end.bound})
        needed.insert(part);
    } else if (const auto* const step = llvm::dyn_cast<Instruction>(needed[next])) {
      for (const Value* operand : step->operands())
        if (forms_.contains(operand))
          needed.insert(operand);
    }
  }
  borders_.remove_if([&](const auto& entry) { return !needed.contains(entry.first); });
  for (llvm::BasicBlock* block : flow.order())
    for (Instruction& instruction : *block)
      if (needed.contains(&instruction) && forms_.contains(&instruction))
        steps_.push_back(&instruction);
}

llvm::SmallVector<address_piece> pieces_of(const Value& address, const shape_analysis& shapes) {
  constexpr std::size_t most_steps = 32;
  if (!shapes.of(&address).is_guess)
    return {};
  const std::int64_t likely = shapes.of(&address).stride;
  llvm::SmallSetVector<std::int64_t, 3> strides;
  llvm::SetVector<const Value*> guesses;
  guesses.insert(&address);
  for (std::size_t next = 0; next < std::min(guesses.size(), most_steps); ++next) {
    const auto* const step = llvm::dyn_cast<Instruction>(guesses[next]);
    if (step == nullptr || !shapes.of(step).is_guess)
      continue;
    guesses.insert(step->value_op_begin(), step->value_op_end());
    const std::int64_t own = shapes.of(step).stride;
    const bool is_choice = llvm::isa<llvm::SelectInst, llvm::MinMaxIntrinsic>(step);
    if (is_magnitude(*step)) {
      strides.insert(-likely);
    } else if (is_choice && own != 0) {
      const unsigned first = llvm::isa<llvm::SelectInst>(step) ? 1 : 0;
      const shape left = shapes.of(step->getOperand(first)),
                  right = shapes.of(step->getOperand(first + 1));
      const std::int64_t other = left.stride == own ? right.stride : left.stride;
      strides.insert(other == 0 ? 0 : other == -own ? -likely : likely);
    } else if (llvm::isa<llvm::IntrinsicInst>(step) && own != 0) {
      strides.insert(0);
      strides.insert(likely);
    } else if (is_choice || llvm::isa<llvm::PHINode>(step) ||
               (step->isBinaryOp() && check_needed(*step) != linearity_check::none)) {
      strides.insert(likely);
    }
  }
  llvm::SmallVector<address_piece> pieces;
  if (!strides.contains(likely))
    pieces.push_back({likely, address_piece::anchor::guess});
  for (const std::int64_t stride : strides)
    pieces.append({{stride, address_piece::anchor::first_thread},
                   {stride, address_piece::anchor::last_thread}});
  return pieces;
}

} // namespace hcamp::compiler
