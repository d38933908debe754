#include "lowering/retry_loops.h"

#include "ir/llvm_passes.h"
#include "ir/primitives.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace hcamp::compiler {
namespace {

using namespace llvm::PatternMatch;
using update_kind = llvm::AtomicRMWInst::BinOp;

llvm::Value* without_bit_casts(llvm::Value* value) {
  while (match(value, m_BitCast(m_Value(value)))) {
  }
  return value;
}

/// Whether the two are computed alike. Nothing has merged such values yet.
/// The loop has no store.
bool are_computed_alike(const llvm::Value* one, const llvm::Value* other, const llvm::Loop& loop,
                        unsigned depth = 0) {
  constexpr unsigned most_depth = 12;
  const auto* const first = llvm::dyn_cast<llvm::Instruction>(one);
  const auto* const second = llvm::dyn_cast<llvm::Instruction>(other);
  if (one == other || first == nullptr || second == nullptr || depth == most_depth)
    return one == other;
  return first->isSameOperationAs(second) && !llvm::isa<llvm::PHINode, llvm::AllocaInst>(first) &&
         !first->mayHaveSideEffects() &&
         (!first->mayReadFromMemory() || (loop.contains(first) && loop.contains(second))) &&
         llvm::all_of(llvm::zip(first->operands(), second->operands()), [&](const auto& pair) {
           return are_computed_alike(std::get<0>(pair), std::get<1>(pair), loop, depth + 1);
         });
}

/// One way through a loop's body.
struct attempt {
  llvm::Value* known(llvm::Value* value) const {
    llvm::Value* const found = values.lookup(value);
    return found != nullptr ? found : value;
  }
  llvm::Value* bits_of(llvm::Value* value) const {
    while (without_bit_casts(known(value)) != value)
      value = without_bit_casts(known(value));
    return value;
  }

  llvm::DenseMap<llvm::Value*, llvm::Value*> values;
  /// The branch that decides whether to try at all, and the side that does.
  llvm::BranchInst* guard = nullptr;
  bool tries_if_true = false;
  llvm::SmallVector<std::pair<llvm::BranchInst*, llvm::Constant*>> decided;
  bool has_tried = false;
  llvm::BasicBlock* last = nullptr;
  llvm::BasicBlock* next = nullptr; ///< The header, or an exit.
};

struct plain_update {
  update_kind kind;
  llvm::Value* operand;
  llvm::Value* factor = nullptr; ///< Of the operand.
  /// For floating point: the operand is stored if it compares so with the value in memory.
  std::optional<llvm::CmpInst::Predicate> stores_if = std::nullopt;
};

class retry_loop {
public:
  retry_loop(const llvm::Loop& loop, llvm::AtomicCmpXchgInst& exchange,
             const llvm::DominatorTree& dominators)
      : loop_(loop), exchange_(exchange), dominators_(dominators),
        current_(
            llvm::dyn_cast<llvm::Instruction>(without_bit_casts(exchange.getCompareOperand()))) {}

  /// Whether a failed attempt leaves no trace, and the rest is an update that has an instruction.
  bool analyse() {
    if (current_ == nullptr || current_->getParent() != loop_.getHeader() || !has_no_other_state())
      return false;
    const std::optional<attempt> success = follow(true, true);
    const std::optional<attempt> failure = follow(true, false);
    if (!success || !failure || !success->has_tried || loop_.contains(success->next) ||
        !tries_again(*failure))
      return false;
    success_ = *success;
    dependents_.insert(current_);
    for (std::size_t next = 0; next < dependents_.size(); ++next)
      for (llvm::User* user : dependents_[next]->users())
        if (auto* const step = llvm::cast<llvm::Instruction>(user); loop_.contains(step))
          dependents_.insert(step);
    if (success_.guard != nullptr)
      update_ = guarded_update();
    else if (exchange_.getParent() == loop_.getHeader())
      update_ = computed_update();
    return update_ && is_free(exchange_.getPointerOperand()) && is_free(update_->operand) &&
           is_free(update_->factor) && (!update_->stores_if || has_no_results());
  }

  void replace() {
    llvm::IRBuilder<> builder(&exchange_);
    llvm::Value* operand = update_->operand;
    if (update_->factor != nullptr)
      operand = builder.CreateFMul(operand, update_->factor);
    llvm::Value* earlier = nullptr;
    if (update_->stores_if)
      store_by_comparison(builder, operand);
    else
      earlier = add_update(builder, update_->kind, operand);
    for (const auto& [branch, condition] : success_.decided)
      branch->setCondition(condition);
    if (earlier != nullptr && success_.guard == nullptr)
      take_earlier_value(
          *llvm::cast<llvm::Instruction>(builder.CreateBitCast(earlier, current_->getType())));
    builder.SetInsertPoint(&exchange_);
    llvm::Value* const found = builder.CreateInsertValue(
        llvm::PoisonValue::get(exchange_.getType()), exchange_.getCompareOperand(), 0);
    primitive::replace(exchange_, builder.CreateInsertValue(found, builder.getTrue(), 1));
    if (success_.guard == nullptr)
      drop_first_guess();
  }

private:
  bool is_current(llvm::Value* value) const { return without_bit_casts(value) == current_; }
  bool is_free(llvm::Value* value) const {
    return !dependents_.contains(llvm::dyn_cast_or_null<llvm::Instruction>(value));
  }

  bool has_no_other_state() const {
    for (const llvm::BasicBlock* block : loop_.blocks())
      for (const llvm::Instruction& step : *block)
        if (const auto* const call = llvm::dyn_cast<llvm::CallInst>(&step);
            &step != current_ && &step != &exchange_ &&
            (step.mayHaveSideEffects() ||
             (call != nullptr &&
              call->getCalledOperand()->getName().starts_with(primitive::prefix)) ||
             (llvm::isa<llvm::PHINode>(step) && block == loop_.getHeader())))
          return false;
    return true;
  }

  bool has_no_results() const {
    for (const llvm::BasicBlock* block : loop_.blocks())
      for (const llvm::Instruction& step : *block)
        if (!llvm::all_of(step.users(), [&](const llvm::User* user) {
              return loop_.contains(llvm::cast<llvm::Instruction>(user));
            }))
          return false;
    return true;
  }

  bool is_found_value(llvm::Value* value) const {
    return match(value, m_ExtractValue<0>(m_Specific(&exchange_)));
  }

  bool tries_again(const attempt& failure) const {
    if (failure.next != loop_.getHeader())
      return false;
    if (const auto* const phi = llvm::dyn_cast<llvm::PHINode>(current_))
      return is_found_value(failure.bits_of(phi->getIncomingValueForBlock(failure.last)));
    return llvm::isa<llvm::LoadInst>(current_) &&
           are_computed_alike(current_->getOperand(0), exchange_.getPointerOperand(), loop_);
  }

  llvm::Value* evaluate(llvm::Instruction& step, const attempt& path, bool succeeds) const {
    if (const auto* const phi = llvm::dyn_cast<llvm::PHINode>(&step))
      return path.last != nullptr ? path.known(phi->getIncomingValueForBlock(path.last)) : nullptr;
    if (match(&step, m_ExtractValue<1>(m_Specific(&exchange_))))
      return llvm::ConstantInt::getBool(step.getContext(), succeeds);
    if (const auto* const test = llvm::dyn_cast<llvm::CmpInst>(&step);
        test != nullptr && test->isEquality())
      for (const unsigned side : {0, 1})
        if (is_found_value(path.bits_of(test->getOperand(side))) &&
            path.bits_of(test->getOperand(1 - side)) == current_)
          return llvm::ConstantInt::getBool(
              step.getContext(), succeeds == (test->isTrueWhenEqual() ||
                                              test->getPredicate() == llvm::CmpInst::FCMP_OEQ));
    llvm::SmallVector<llvm::Value*> operands;
    for (llvm::Value* operand : step.operands())
      operands.push_back(path.known(operand));
    if (llvm::isa<llvm::SelectInst>(step) && llvm::isa<llvm::Constant>(operands[0]))
      return operands[match(operands[0], m_One()) ? 1 : 2];
    return step.isTerminator() || step.mayReadOrWriteMemory()
               ? nullptr
               : llvm::simplifyInstructionWithOperands(&step, operands, step.getDataLayout());
  }

  /// Gives nothing if the way depends on more than the guard and the exchange's outcome.
  std::optional<attempt> follow(bool passes_guard, bool succeeds) const {
    attempt path;
    path.next = loop_.getHeader();
    for (unsigned blocks = 0; blocks < loop_.getNumBlocks(); ++blocks) {
      for (llvm::Instruction& step : *path.next)
        path.values[&step] = evaluate(step, path, succeeds);
      path.last = path.next;
      path.has_tried |= path.last == exchange_.getParent();
      auto* const branch = llvm::dyn_cast<llvm::BranchInst>(path.last->getTerminator());
      if (branch == nullptr)
        return std::nullopt;
      bool takes_first = branch->isUnconditional();
      if (auto* const condition =
              takes_first ? nullptr
                          : llvm::dyn_cast<llvm::ConstantInt>(path.known(branch->getCondition()))) {
        takes_first = condition->isOne();
        path.decided.emplace_back(branch, condition);
      } else if (!takes_first) {
        if (path.has_tried || std::exchange(path.guard, branch) != nullptr)
          return std::nullopt;
        path.tries_if_true =
            dominators_.dominates({path.last, branch->getSuccessor(0)}, exchange_.getParent());
        takes_first = path.tries_if_true == passes_guard;
      }
      path.next = branch->getSuccessor(takes_first ? 0 : 1);
      if (path.next == loop_.getHeader() || !loop_.contains(path.next))
        return path;
    }
    return std::nullopt;
  }

  /// For `if (condition == if_true) memory = stored`.
  std::optional<plain_update> update_by_comparison(llvm::Value* condition, bool if_true,
                                                   llvm::Value* stored) const {
    const auto* const test = llvm::dyn_cast<llvm::CmpInst>(condition);
    if (test == nullptr || test->getOperand(0)->getType()->isPointerTy())
      return std::nullopt;
    const unsigned own = is_current(test->getOperand(0)) ? 1 : 0;
    llvm::Value* const operand = test->getOperand(own);
    if (!is_current(test->getOperand(1 - own)) ||
        !are_computed_alike(without_bit_casts(operand), without_bit_casts(stored), loop_))
      return std::nullopt;
    using enum llvm::CmpInst::Predicate;
    auto order = if_true ? test->getPredicate() : test->getInversePredicate();
    order = own == 0 ? order : llvm::CmpInst::getSwappedPredicate(order);
    switch (llvm::CmpInst::getStrictPredicate(order)) {
    case ICMP_SLT:
      return plain_update{update_kind::Min, operand};
    case ICMP_SGT:
      return plain_update{update_kind::Max, operand};
    case ICMP_ULT:
      return plain_update{update_kind::UMin, operand};
    case ICMP_UGT:
      return plain_update{update_kind::UMax, operand};
    case FCMP_OLT:
    case FCMP_ULT:
      return plain_update{update_kind::FMin, operand, nullptr, order};
    case FCMP_OGT:
    case FCMP_UGT:
      return plain_update{update_kind::FMax, operand, nullptr, order};
    default:
      return std::nullopt;
    }
  }

  /// The new instruction does not tell whether it has stored, so nothing may ask.
  std::optional<plain_update> guarded_update() const {
    const std::optional<attempt> skip = follow(false, false);
    if (!skip || skip->has_tried || skip->next != success_.next || !has_no_results() ||
        !skip->next->phis().empty())
      return std::nullopt;
    return update_by_comparison(success_.guard->getCondition(), success_.tries_if_true,
                                exchange_.getNewValOperand());
  }

  std::optional<plain_update> computed_update() const {
    auto* const value =
        llvm::dyn_cast<llvm::Instruction>(without_bit_casts(exchange_.getNewValOperand()));
    if (value == nullptr || value->getNumOperands() < 2 || value->getType()->isVectorTy())
      return std::nullopt;
    llvm::Value* const first = value->getOperand(0);
    llvm::Value* const second = value->getOperand(1);
    if (llvm::isa<llvm::SelectInst>(value)) {
      llvm::Value* const third = value->getOperand(2);
      return is_current(third)    ? update_by_comparison(first, true, second)
             : is_current(second) ? update_by_comparison(first, false, third)
                                  : std::nullopt;
    }
    if (match(value, m_Intrinsic<llvm::Intrinsic::fmuladd>()) && is_current(value->getOperand(2)))
      return plain_update{update_kind::FAdd, first, second};
    const update_kind kind = kind_of(*value);
    if (kind == update_kind::BAD_BINOP ||
        !(is_current(first) || (is_current(second) && value->isCommutative())))
      return std::nullopt;
    return plain_update{kind, is_current(first) ? second : first};
  }

  static update_kind kind_of(const llvm::Instruction& operation) {
    using llvm::Instruction;
    namespace id = llvm::Intrinsic;
    using enum update_kind;
    using table = llvm::SmallDenseMap<unsigned, update_kind, 16>;
    const auto* const call = llvm::dyn_cast<llvm::CallInst>(&operation);
    const table kinds =
        call != nullptr
            ? table{{id::smin, Min},  {id::smax, Max},    {id::umin, UMin},
                    {id::umax, UMax}, {id::minnum, FMin}, {id::maxnum, FMax}}
            : table{{Instruction::Add, Add},  {Instruction::Sub, Sub}, {Instruction::And, And},
                    {Instruction::Or, Or},    {Instruction::Xor, Xor}, {Instruction::FAdd, FAdd},
                    {Instruction::FSub, FSub}};
    const auto found = kinds.find(call != nullptr ? call->getIntrinsicID() : operation.getOpcode());
    return found != kinds.end() ? found->second : BAD_BINOP;
  }

  llvm::Value* add_update(llvm::IRBuilder<>& builder, update_kind kind,
                          llvm::Value* operand) const {
    return builder.CreateAtomicRMW(kind, exchange_.getPointerOperand(), operand,
                                   exchange_.getAlign(), exchange_.getMergedOrdering());
  }

  /// FMin and FMax pass over a NaN, where a comparison keeps or stores it.
  void store_by_comparison(llvm::IRBuilder<>& builder, llvm::Value* operand) const {
    builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
        builder.CreateFCmp(*update_->stores_if, operand,
                           builder.CreateAlignedLoad(operand->getType(),
                                                     exchange_.getPointerOperand(),
                                                     exchange_.getAlign())),
        &exchange_, /*Unreachable=*/false));
    if (llvm::CmpInst::isUnordered(*update_->stores_if)) {
      llvm::Instruction* if_number = nullptr;
      llvm::Instruction* otherwise = nullptr;
      llvm::Value* const is_number = builder.CreateFCmpORD(operand, operand);
      llvm::SplitBlockAndInsertIfThenElse(is_number, builder.GetInsertPoint(), &if_number,
                                          &otherwise);
      builder.SetInsertPoint(otherwise);
      add_update(builder, update_kind::Xchg,
                 builder.CreateBitCast(operand, exchange_.getCompareOperand()->getType()));
      builder.SetInsertPoint(if_number);
    }
    add_update(builder, update_->kind, operand);
  }

  /// What the attempt has computed from its guess now follows from the update's result.
  void take_earlier_value(llvm::Instruction& earlier) {
    for (llvm::Instruction& step : llvm::make_early_inc_range(*loop_.getHeader())) {
      if (&step == &earlier)
        break;
      if (&step != current_ && dependents_.contains(&step))
        step.moveBefore(&exchange_);
    }
    current_->replaceAllUsesWith(&earlier);
  }

  /// Optimisers keep a read that is atomic or volatile, or is spelt as an addition of zero.
  void drop_first_guess() {
    llvm::Value* const guess =
        llvm::isa<llvm::PHINode>(current_) && loop_.getLoopPredecessor() != nullptr
            ? current_->DoPHITranslation(current_->getParent(), loop_.getLoopPredecessor())
            : nullptr;
    const llvm::WeakVH read = guess != nullptr ? without_bit_casts(guess) : nullptr;
    primitive::replace(*current_, llvm::PoisonValue::get(current_->getType()));
    if (guess != nullptr)
      llvm::RecursivelyDeleteTriviallyDeadInstructions(guess);
    const auto* const update = llvm::dyn_cast_or_null<llvm::AtomicRMWInst>(read);
    const bool adds_zero =
        update != nullptr && match(update->getValOperand(), m_Zero()) &&
        llvm::is_contained({update_kind::Add, update_kind::Or}, update->getOperation());
    if ((adds_zero || llvm::isa_and_nonnull<llvm::LoadInst>(read)) && read->use_empty())
      llvm::cast<llvm::Instruction>(read)->eraseFromParent();
  }

  const llvm::Loop& loop_;
  llvm::AtomicCmpXchgInst& exchange_;
  const llvm::DominatorTree& dominators_;
  /// What an attempt takes the memory to hold: a phi, or a load.
  llvm::Instruction* current_;
  llvm::SmallSetVector<llvm::Instruction*, 16> dependents_;
  attempt success_;
  std::optional<plain_update> update_;
};

} // namespace

void replace_retry_loops(kernel_module& kernel) {
  llvm::Function& body = *kernel.body;
  const llvm::DominatorTree dominators(body);
  const llvm::LoopInfo loops(dominators);
  llvm::SmallVector<std::pair<const llvm::Loop*, llvm::AtomicCmpXchgInst*>> candidates;
  for (llvm::Instruction& instruction : llvm::instructions(body))
    if (auto* const exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
      if (const llvm::Loop* const loop = loops.getLoopFor(exchange->getParent());
          loop != nullptr && loop->isInnermost())
        candidates.emplace_back(loop, exchange);
  // A replacement changes the blocks of its own loop only.
  bool has_changed = false;
  for (const auto& [loop, exchange] : candidates)
    if (retry_loop found(*loop, *exchange, dominators); found.analyse()) {
      found.replace();
      has_changed = true;
    }
  if (has_changed)
    run_passes(*kernel.module, "function(instsimplify,simplifycfg)");
}

} // namespace hcamp::compiler
