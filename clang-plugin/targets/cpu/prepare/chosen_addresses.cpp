#include "targets/cpu/prepare/prepare.h"

#include "analysis/index_pattern.h"
#include "targets/cpu/thread/region_analysis.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace hcamp::compiler::cpu {
namespace {

constexpr unsigned most_steps = 24, most_sides = 4;

bool can_be_repeated(const llvm::Instruction& step) {
  return step.hasMetadata(llvm::LLVMContext::MD_invariant_load) ||
         (!llvm::isa<llvm::PHINode, llvm::FreezeInst>(step) &&
          llvm::isSafeToSpeculativelyExecute(&step) && !step.mayReadFromMemory());
}

/// How the address of one access is computed on one side of the choice.
struct side_plan {
  /// Operands come first. Each is to be repeated, or is a choice that stands for the given value.
  llvm::MapVector<llvm::Instruction*, llvm::Value*> steps;
  shape_map shapes;
};

struct split_plan {
  explicit split_plan(llvm::Instruction& whole) : access(&whole) {}

  llvm::Instruction* access;
  /// A select or a phi. Others with the same condition, or in the same block, choose alike.
  llvm::Instruction* choice = nullptr;
  std::vector<side_plan> sides;
};

class split_planner {
public:
  split_planner(llvm::Instruction& access, const region_analysis& analysis,
                const llvm::DominatorTree& dominators)
      : analysis_(analysis), dominators_(dominators), plan_(access) {}

  std::optional<split_plan> plan() {
    // The first side meets the choice, which tells how many there are.
    for (unsigned side = 0; side < side_count(); ++side) {
      plan_.sides.emplace_back();
      const shape address = follow(llvm::getLoadStorePointerOperand(plan_.access), side, 0);
      if (address.is_varying() ||
          (address.stride != 0 && std::abs(address.stride) != access_bytes(*plan_.access)))
        return std::nullopt;
    }
    return plan_.choice != nullptr ? std::optional(plan_) : std::nullopt;
  }

private:
  unsigned side_count() const {
    const auto* const phi = llvm::dyn_cast_or_null<llvm::PHINode>(plan_.choice);
    return phi != nullptr ? phi->getNumIncomingValues() : 2;
  }

  bool is_choice(const llvm::Instruction& step) const {
    const auto varies = [&](unsigned operand) {
      return analysis_.shapes.of(step.getOperand(operand)).is_varying();
    };
    if (llvm::isa<llvm::SelectInst>(step))
      return varies(0) || (!varies(1) && !varies(2));
    const auto* const phi = llvm::dyn_cast<llvm::PHINode>(&step);
    return phi != nullptr && phi->getNumIncomingValues() > 1 &&
           phi->getNumIncomingValues() <= most_sides &&
           llvm::all_of(phi->blocks(), [&](const llvm::BasicBlock* from) {
             return analysis_.flow.loop_of(from) == analysis_.flow.loop_of(phi->getParent()) &&
                    llvm::count(phi->blocks(), from) == 1;
           });
  }

  /// What the step stands for on this side, if it chooses as the plan's choice does.
  llvm::Value* chosen_by(llvm::Instruction& step, unsigned side) {
    if (!is_choice(step) || !dominators_.dominates(&step, plan_.access))
      return nullptr;
    if (plan_.choice == nullptr && side == 0)
      plan_.choice = &step;
    if (plan_.choice == nullptr || plan_.choice->getOpcode() != step.getOpcode())
      return nullptr;
    const auto* const first = llvm::dyn_cast<llvm::PHINode>(plan_.choice);
    if (first == nullptr)
      return plan_.choice->getOperand(0) == step.getOperand(0) ? step.getOperand(1 + side)
                                                               : nullptr;
    return first->getParent() == step.getParent()
               ? llvm::cast<llvm::PHINode>(step).getIncomingValueForBlock(
                     first->getIncomingBlock(side))
               : nullptr;
  }

  /// Plans to repeat whatever of the value was computed on this side only, if that can be done.
  bool bring_along(llvm::Value* value, side_plan& side, unsigned depth) {
    auto* const step = llvm::dyn_cast<llvm::Instruction>(value);
    if (step == nullptr || dominators_.dominates(step, plan_.access) || side.steps.contains(step))
      return true;
    if (depth + side.steps.size() > most_steps || !can_be_repeated(*step) ||
        !llvm::all_of(step->operands(),
                      [&](llvm::Value* operand) { return bring_along(operand, side, depth + 1); }))
      return false;
    side.steps[step] = nullptr;
    return true;
  }

  /// The value's shape on this side. It is varying if the value cannot be had there.
  shape follow(llvm::Value* value, unsigned side, unsigned depth) {
    side_plan& own = plan_.sides[side];
    shape known = analysis_.shapes.of(value);
    // An index such as `i ^ distance` is nearly as cheap as `i`.
    if (known.is_varying() && has_index_pattern(*value, analysis_.shapes))
      known = shape::linear(1);
    if (!known.is_varying())
      return own.shapes[value] = bring_along(value, own, depth) ? known : shape::varying();
    auto* const step = llvm::dyn_cast<llvm::Instruction>(value);
    if (step == nullptr)
      return shape::varying();
    if (own.shapes.contains(step))
      return own.shapes[step];
    if (depth + own.steps.size() > most_steps)
      return shape::varying();

    llvm::Value* const chosen = chosen_by(*step, side);
    shape found = shape::varying();
    if (chosen != nullptr)
      found = follow(chosen, side, depth + 1);
    else if (can_be_repeated(*step) && llvm::none_of(step->operands(), [&](llvm::Value* operand) {
               return follow(operand, side, depth + 1).is_varying();
             }))
      found = shape_of_result(*step, [&](const llvm::Value* part) { return own.shapes[part]; });
    own.steps[step] = chosen;
    return own.shapes[step] = found;
  }

  const region_analysis& analysis_;
  const llvm::DominatorTree& dominators_;
  split_plan plan_;
};

llvm::Value* takes_side(llvm::Instruction& choice, unsigned side, llvm::Instruction& access) {
  const auto* const phi = llvm::dyn_cast<llvm::PHINode>(&choice);
  if (phi == nullptr)
    return llvm::IRBuilder<>(&access).CreateFreeze(choice.getOperand(0));
  llvm::IRBuilder<> builder(&choice);
  llvm::PHINode* const takes = builder.CreatePHI(builder.getInt1Ty(), phi->getNumIncomingValues());
  for (llvm::BasicBlock* from : phi->blocks())
    takes->addIncoming(builder.getInt1(from == phi->getIncomingBlock(side)), from);
  return takes;
}

llvm::Instruction* repeat_access(const llvm::Instruction& access, const side_plan& side,
                                 llvm::Instruction* before) {
  llvm::DenseMap<llvm::Value*, llvm::Value*> copies;
  const auto own = [&](llvm::Value* value) {
    return copies.contains(value) ? copies[value] : value;
  };
  const auto repeat = [&](const llvm::Instruction& step) {
    llvm::Instruction* const copy = step.clone();
    for (llvm::Use& operand : copy->operands())
      operand.set(own(operand));
    copy->insertBefore(before);
    return copy;
  };
  for (const auto& [step, chosen] : side.steps) {
    llvm::Value* const copy = chosen != nullptr ? own(chosen) : repeat(*step);
    copies[step] = copy;
  }
  return repeat(access);
}

/// Makes the accesses of this side and the later ones. Gives the value that they load.
llvm::Value* split(const split_plan& plan, unsigned side, llvm::Instruction* before) {
  if (side + 1 == plan.sides.size())
    return repeat_access(*plan.access, plan.sides[side], before);
  llvm::Instruction* own_end = nullptr;
  llvm::Instruction* later_end = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(takes_side(*plan.choice, side, *before), before, &own_end,
                                      &later_end);
  llvm::Value* const own = repeat_access(*plan.access, plan.sides[side], own_end);
  llvm::Value* const later = split(plan, side + 1, later_end);
  if (llvm::isa<llvm::StoreInst>(plan.access))
    return nullptr;
  llvm::PHINode* const loaded = llvm::IRBuilder<>(before).CreatePHI(own->getType(), 2);
  loaded->addIncoming(own, own_end->getParent());
  loaded->addIncoming(later, later_end->getParent());
  return loaded;
}

std::vector<split_plan> plan_splits(llvm::Function& body) {
  const region_analysis analysis(body);
  const llvm::DominatorTree dominators(body);
  std::vector<split_plan> plans;
  for (llvm::Instruction& access : llvm::instructions(body))
    if (is_plain_access(access) && analysis.address_shape(access).is_varying())
      if (std::optional<split_plan> plan = split_planner(access, analysis, dominators).plan())
        plans.push_back(std::move(*plan));
  return plans;
}

} // namespace

void split_chosen_addresses(llvm::Function& body) {
  const std::vector<split_plan> plans = plan_splits(body);
  for (const split_plan& plan : plans)
    if (llvm::Value* const loaded = split(plan, 0, plan.access))
      plan.access->replaceAllUsesWith(loaded);
  // Only now, since one plan may name the access of another.
  for (const split_plan& plan : plans)
    plan.access->eraseFromParent();
  if (!plans.empty())
    normalise_control_flow(*body.getParent());
}

} // namespace hcamp::compiler::cpu
