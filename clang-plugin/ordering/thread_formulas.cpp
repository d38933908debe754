#include "ordering/thread_formulas.h"

#include "ir/primitives.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::ordering {
namespace {

using llvm::Instruction;

unsigned bits_of(const llvm::Value* value) {
  return value->getType()->isIntegerTy() ? value->getType()->getIntegerBitWidth() : 64;
}

bool is_call_to(const llvm::Value* value, llvm::StringRef name) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(value);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}

bool never_wraps(const llvm::PHINode& counter, const llvm::BinaryOperator& next,
                 const llvm::Loop& loop) {
  const auto ends_loop = [&](const llvm::User* test) {
    return llvm::isa<llvm::ICmpInst>(test) && llvm::any_of(test->users(), [&](const auto* user) {
             const auto* const branch = llvm::dyn_cast<llvm::BranchInst>(user);
             return branch != nullptr && loop.contains(branch) &&
                    loop.isLoopExiting(branch->getParent());
           });
  };
  return next.hasNoSignedWrap() || llvm::any_of(counter.users(), ends_loop) ||
         llvm::any_of(next.users(), ends_loop);
}

} // namespace

formula formula_pool::number(std::uint64_t value, unsigned bits) {
  return solver.mkBitvector(llvm::APSInt(llvm::APInt(64, value).zextOrTrunc(bits)), bits);
}

formula formula_pool::unknown(unsigned bits) {
  return solver.mkSymbol(("u" + std::to_string(unknowns_++)).c_str(),
                         solver.getBitvectorSort(bits));
}

formula formula_pool::named(const void* key, const void* second_key, unsigned bits) {
  formula& known = named_[{key, second_key}];
  if (known == nullptr)
    known = unknown(bits);
  return known;
}

formula formula_pool::implies(formula condition, formula consequence) {
  return solver.mkOr(solver.mkNot(condition), consequence);
}

formula formula_pool::progression(formula start, formula count, formula step, unsigned bits) {
  const formula value = unknown(bits);
  solver.addConstraint(implies(solver.mkEqual(count, number(0)), solver.mkEqual(value, start)));
  const auto is_within_step = [&](formula first) {
    return solver.mkAnd(solver.mkBVSge(first, number(0, bits)), solver.mkBVSlt(first, step));
  };
  solver.addConstraint(implies(solver.mkAnd(is_within_step(start), solver.mkBVSlt(value, step)),
                               solver.mkEqual(count, number(0))));
  for (const auto& entry : llvm::make_range(progressions_.equal_range(step))) {
    const auto [other_start, other_count, other] = entry.second;
    const formula start_low = solver.mkAnd(is_within_step(start), is_within_step(other_start));
    const formula are_alike =
        solver.mkAnd(solver.mkEqual(start, other_start), solver.mkEqual(count, other_count));
    solver.addConstraint(implies(are_alike, solver.mkEqual(value, other)));
    solver.addConstraint(implies(solver.mkAnd(start_low, solver.mkEqual(value, other)), are_alike));
  }
  progressions_.insert({step, {start, count, value}});
  return value;
}

formula thread_formulas::of(const llvm::Value* value) {
  const auto* const instruction = llvm::dyn_cast<Instruction>(value);
  if (present_ != nullptr && (instruction == nullptr || !earlier_in_->contains(instruction)))
    return present_->of(value);
  if (const formula known = values_.lookup(value))
    return known;
  // What lies further back rarely helps, and makes the question harder.
  constexpr unsigned most_depth = 24;
  formula result = ++depth_ <= most_depth || instruction == nullptr ? compute(value) : nullptr;
  --depth_;
  if (result == nullptr)
    result = instruction != nullptr && present_ == nullptr && context_.shares_value(*instruction)
                 ? pool_.named(value, nullptr, bits_of(value))
                 : pool_.unknown(bits_of(value));
  return values_.try_emplace(value, result).first->second;
}

formula thread_formulas::position(unsigned axis) {
  if (present_ != nullptr)
    return present_->position(axis);
  if (position_[axis] == nullptr)
    position_[axis] =
        resized(pool_.unknown(context_.position_bits), context_.position_bits, 32, false);
  return position_[axis];
}

formula thread_formulas::iteration(const llvm::Loop* loop) {
  if (const formula known = iterations_.lookup(loop))
    return known;
  const formula count = present_ == nullptr && context_.shares_iteration(loop)
                            ? pool_.named(loop, nullptr, 32)
                            : pool_.unknown(32);
  iterations_[loop] = count;
  thread_formulas before(context_);
  before.present_ = this;
  before.earlier_in_ = loop;
  before.depth_ = depth_;
  before.iterations_[loop] = solver_.mkBVSub(count, pool_.number(1));
  const formula is_repeat =
      solver_.mkAnd(solver_.mkBVUgt(count, pool_.number(0)), reaches(loop->getLoopPreheader()));
  solver_.addConstraint(
      pool_.implies(is_repeat, before.takes(loop->getLoopLatch(), loop->getHeader())));
  return count;
}

formula thread_formulas::reaches(const llvm::BasicBlock* block) {
  if (present_ != nullptr && !earlier_in_->contains(block))
    return present_->reaches(block);
  if (const formula known = values_.lookup(block))
    return known;
  const llvm::BasicBlock* const scope = context_.flow.scope_of(block);
  formula result = solver_.mkBoolean(scope == nullptr);
  if (scope != nullptr && context_.post_dominators.dominates(block, scope) &&
      (context_.flow.loops().isLoopHeader(block) ||
       llvm::all_of(llvm::predecessors(block), [&](const llvm::BasicBlock* before) {
         return context_.flow.loop_of(before) == context_.flow.loop_of(block);
       })))
    result = reaches(scope);
  else
    for (const llvm::BasicBlock* before : llvm::predecessors(block))
      if (context_.flow.position(before) < context_.flow.position(block))
        result = solver_.mkOr(result, takes(before, block));
  return values_[block] = result;
}

formula thread_formulas::takes(const llvm::BasicBlock* from, const llvm::BasicBlock* to) {
  const formula arrives = reaches(from);
  const auto* const branch = llvm::dyn_cast<llvm::BranchInst>(from->getTerminator());
  if (branch == nullptr || from->getUniqueSuccessor() != nullptr)
    return arrives;
  const formula condition = is_true(branch->getCondition());
  return solver_.mkAnd(arrives,
                       branch->getSuccessor(0) == to ? condition : solver_.mkNot(condition));
}

formula thread_formulas::is_true(const llvm::Value* condition) {
  return solver_.mkEqual(of(condition), pool_.number(1, 1));
}

formula thread_formulas::resized(formula value, unsigned from, unsigned to, bool is_signed) {
  if (to <= from)
    return solver_.mkBVExtract(to - 1, 0, value);
  return is_signed ? solver_.mkBVSignExt(to - from, value) : solver_.mkBVZeroExt(to - from, value);
}

/// Null if there is no formula.
formula thread_formulas::compute(const llvm::Value* value) {
  const unsigned bits = bits_of(value);
  if (!value->getType()->isIntOrPtrTy() || bits > 64)
    return nullptr;
  if (const auto* const constant = llvm::dyn_cast<llvm::ConstantInt>(value))
    return pool_.number(constant->getZExtValue(), bits);
  if (const auto* const variable = llvm::dyn_cast<llvm::GlobalVariable>(value)) {
    const auto place =
        std::distance(variable->getParent()->global_begin(), variable->getIterator());
    return pool_.number(static_cast<std::uint64_t>(place + 1) << 32, bits);
  }
  if (llvm::isa<llvm::Argument>(value))
    return pool_.named(value, nullptr, bits);
  if (const auto* const step = llvm::dyn_cast<llvm::GEPOperator>(value))
    return address(*step);
  if (const auto* const operation = llvm::dyn_cast<llvm::BinaryOperator>(value))
    return arithmetic(*operation);
  if (const auto* const call = llvm::dyn_cast<llvm::CallInst>(value))
    return result_of(*call);
  if (const auto* const phi = llvm::dyn_cast<llvm::PHINode>(value))
    return context_.flow.loops().isLoopHeader(phi->getParent())
               ? recurrence(*phi, *context_.flow.loop_of(phi->getParent()))
               : choice(*phi);
  const auto* const instruction = llvm::dyn_cast<Instruction>(value);
  if (instruction == nullptr || instruction->getNumOperands() == 0)
    return nullptr;
  const llvm::Value* const first = instruction->getOperand(0);
  std::int64_t offset = 0;
  switch (instruction->getOpcode()) {
  case Instruction::Freeze:
    return of(first);
  case Instruction::SExt:
  case Instruction::ZExt:
  case Instruction::Trunc:
    return resized(of(first), bits_of(first), bits, llvm::isa<llvm::SExtInst>(value));
  case Instruction::Select:
    return solver_.mkIte(is_true(first), of(instruction->getOperand(1)),
                         of(instruction->getOperand(2)));
  case Instruction::ICmp:
    return solver_.mkIte(comparison(llvm::cast<llvm::ICmpInst>(value)->getPredicate(), of(first),
                                    of(instruction->getOperand(1))),
                         pool_.number(1, 1), pool_.number(0, 1));
  case Instruction::Load:
    return instruction->hasMetadata(llvm::LLVMContext::MD_invariant_load) &&
                   llvm::isa<llvm::Argument>(llvm::GetPointerBaseWithConstantOffset(
                       first, offset, instruction->getDataLayout()))
               ? pool_.named(pool_.number(offset), value->getType(), bits)
               : nullptr;
  default:
    return nullptr;
  }
}

formula thread_formulas::arithmetic(const llvm::BinaryOperator& operation) {
  using solver = llvm::SMTSolver;
  static const std::map<unsigned, formula (solver::*)(const formula&, const formula&)> builders = {
      {Instruction::Add, &solver::mkBVAdd},   {Instruction::Sub, &solver::mkBVSub},
      {Instruction::Mul, &solver::mkBVMul},   {Instruction::UDiv, &solver::mkBVUDiv},
      {Instruction::SDiv, &solver::mkBVSDiv}, {Instruction::URem, &solver::mkBVURem},
      {Instruction::SRem, &solver::mkBVSRem}, {Instruction::Shl, &solver::mkBVShl},
      {Instruction::LShr, &solver::mkBVLshr}, {Instruction::AShr, &solver::mkBVAshr},
      {Instruction::And, &solver::mkBVAnd},   {Instruction::Or, &solver::mkBVOr},
      {Instruction::Xor, &solver::mkBVXor}};
  const formula left = of(operation.getOperand(0));
  const formula right = of(operation.getOperand(1));
  // A tile's origin is in every question, and it matters only that all threads have the same.
  if (operation.getOpcode() == Instruction::Mul &&
      !llvm::isa<llvm::Constant>(operation.getOperand(1)))
    for (const unsigned side : {0, 1})
      if (is_call_to(operation.getOperand(side), primitive::tile))
        return side == 0 ? pool_.named(left, right, 32) : pool_.named(right, left, 32);
  return (solver_.*builders.at(operation.getOpcode()))(left, right);
}

formula thread_formulas::comparison(llvm::CmpInst::Predicate predicate, formula left,
                                    formula right) {
  switch (predicate) {
  case llvm::CmpInst::ICMP_EQ:
    return solver_.mkEqual(left, right);
  case llvm::CmpInst::ICMP_ULT:
    return solver_.mkBVUlt(left, right);
  case llvm::CmpInst::ICMP_SLT:
    return solver_.mkBVSlt(left, right);
  case llvm::CmpInst::ICMP_UGT:
    return solver_.mkBVUgt(left, right);
  case llvm::CmpInst::ICMP_SGT:
    return solver_.mkBVSgt(left, right);
  default:
    return solver_.mkNot(comparison(llvm::CmpInst::getInversePredicate(predicate), left, right));
  }
}

formula thread_formulas::result_of(const llvm::CallInst& call) {
  if (is_call_to(&call, primitive::thread))
    return position(primitive::axis_of(call));
  if (is_call_to(&call, primitive::tile))
    return pool_.named(call.getCalledOperand(), call.getArgOperand(0), 32);
  if (is_call_to(&call, primitive::dynamic_tile_memory))
    return pool_.number(0, 64);
  const auto* const limit = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call);
  if (limit == nullptr)
    return nullptr;
  const formula left = of(limit->getLHS());
  const formula right = of(limit->getRHS());
  return solver_.mkIte(comparison(limit->getPredicate(), left, right), left, right);
}

formula thread_formulas::address(const llvm::GEPOperator& step) {
  llvm::MapVector<llvm::Value*, llvm::APInt> strides;
  llvm::APInt offset(64, 0);
  if (!step.collectOffset(context_.flow.order().front()->getDataLayout(), 64, strides, offset))
    return nullptr;
  formula sum =
      solver_.mkBVAdd(of(step.getPointerOperand()), pool_.number(offset.getZExtValue(), 64));
  for (const auto& [index, stride] : strides)
    sum = solver_.mkBVAdd(sum, solver_.mkBVMul(pool_.number(stride.getZExtValue(), 64),
                                               resized(of(index), bits_of(index), 64, true)));
  return sum;
}

formula thread_formulas::choice(const llvm::PHINode& phi) {
  formula result = of(phi.getIncomingValue(0));
  for (unsigned way = 1; way < phi.getNumIncomingValues(); ++way) {
    const formula is_taken = takes(phi.getIncomingBlock(way), phi.getParent());
    result = solver_.mkIte(is_taken, of(phi.getIncomingValue(way)), result);
  }
  return result;
}

/// The closed forms of counters and of values that alternate.
formula thread_formulas::recurrence(const llvm::PHINode& phi, const llvm::Loop& loop) {
  const unsigned bits = bits_of(&phi);
  const formula start = of(phi.getIncomingValueForBlock(loop.getLoopPreheader()));
  const formula count = iteration(&loop);
  const auto alternating = [&](formula other) {
    return solver_.mkIte(solver_.mkEqual(solver_.mkBVExtract(0, 0, count), pool_.number(0, 1)),
                         start, other);
  };
  if (const auto* const twin =
          llvm::dyn_cast<llvm::PHINode>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
      twin != nullptr && twin->getParent() == phi.getParent() &&
      twin->getIncomingValueForBlock(loop.getLoopLatch()) == &phi)
    return alternating(of(twin->getIncomingValueForBlock(loop.getLoopPreheader())));

  const auto* const next =
      llvm::dyn_cast<llvm::BinaryOperator>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
  if (next == nullptr || !llvm::is_contained(next->operand_values(), &phi))
    return nullptr;
  const bool is_first = next->getOperand(0) == &phi;
  const llvm::Value* const step = next->getOperand(is_first ? 1 : 0);
  const unsigned operation = next->getOpcode();
  if (!loop.isLoopInvariant(step) || bits < 32)
    return nullptr;
  if (operation == Instruction::Xor)
    return alternating(solver_.mkBVXor(start, of(step)));
  if (operation == Instruction::Sub && !is_first)
    return alternating(solver_.mkBVSub(of(step), start));

  const auto* const constant = llvm::dyn_cast<llvm::ConstantInt>(step);
  const auto times = [&](std::uint64_t factor) {
    return solver_.mkBVMul(pool_.number(factor, bits), resized(count, 32, bits, false));
  };
  const auto assume_below = [&](std::uint64_t end) {
    if (present_ == nullptr)
      solver_.addConstraint(solver_.mkBVUlt(count, pool_.number(end)));
  };
  if (operation == Instruction::Add || operation == Instruction::Sub) {
    if (constant == nullptr)
      return operation == Instruction::Add && present_ == nullptr && never_wraps(phi, *next, loop)
                 ? pool_.progression(start, count, of(step), bits)
                 : nullptr;
    if (!constant->isZero() && never_wraps(phi, *next, loop))
      assume_below((std::uint64_t{1} << 31) / constant->getValue().abs().getZExtValue() + 1);
    const formula distance = times(constant->getZExtValue());
    return operation == Instruction::Add ? solver_.mkBVAdd(start, distance)
                                         : solver_.mkBVSub(start, distance);
  }
  if (constant == nullptr || !is_first || constant->isZero() || constant->isNegative())
    return nullptr;
  const std::uint64_t amount = constant->getZExtValue();
  const auto shift = [&](std::uint64_t each) {
    return solver_.mkIte(solver_.mkBVUlt(count, pool_.number(bits)), times(each),
                         pool_.number(bits, bits));
  };
  switch (operation) {
  case Instruction::Shl:
    if (never_wraps(phi, *next, loop))
      assume_below(llvm::divideCeil(bits, amount));
    return solver_.mkBVShl(start, shift(amount));
  case Instruction::LShr:
    return solver_.mkBVLshr(start, shift(amount));
  case Instruction::AShr:
    return solver_.mkBVAshr(start, shift(amount));
  case Instruction::SDiv:
    if (amount == 1 || !llvm::isPowerOf2_64(amount))
      return nullptr;
    return solver_.mkIte(
        solver_.mkBVSge(start, pool_.number(0, bits)),
        solver_.mkBVLshr(start, shift(llvm::Log2_64(amount))),
        solver_.mkBVNeg(solver_.mkBVLshr(solver_.mkBVNeg(start), shift(llvm::Log2_64(amount)))));
  default:
    return nullptr;
  }
}

} // namespace hcamp::compiler::ordering
