#include "host/view_loop_plan.h"

#include "host/library_marks.h"

#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>

#include <functional>

namespace hcamp::compiler::host {
namespace {

/// Larger loops gain little, and each version costs compile time.
constexpr std::size_t most_view_loop_instructions = 4000;

bool acquires(const llvm::BasicBlock& block) {
  return llvm::any_of(
      block, [](const llvm::Instruction& each) { return kind_of(each) == library_call::acquire; });
}

bool find_hot_blocks(view_loop_plan& plan, const llvm::LoopInfo& loops, quiet_code& quiet) {
  block_set reached;
  reached.insert(plan.loop->getHeader());
  std::size_t instructions = 0;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    llvm::BasicBlock& block = *reached[next];
    instructions += block.sizeWithoutDebug();
    if (instructions > most_view_loop_instructions ||
        !llvm::all_of(block, [&](const llvm::Instruction& each) { return quiet.contains(each); }))
      return false;
    for (llvm::BasicBlock* after : llvm::successors(&block))
      if (plan.loop->contains(after))
        (acquires(*after) ? plan.cold : reached).insert(after);
  }
  llvm::LoopBlocksRPO ordered(plan.loop);
  ordered.perform(&loops);
  for (llvm::BasicBlock* block : ordered)
    if (reached.contains(block))
      plan.hot.insert(block);
  return !plan.cold.empty();
}

class view_loop_planner {
public:
  view_loop_planner(view_loop_plan& plan, llvm::AAResults& aliases)
      : plan_(plan), steady_(*plan.loop, plan.hot, aliases) {}

  bool run() {
    for (llvm::BasicBlock* block : plan_.hot)
      if (llvm::any_of(llvm::successors(block), is_cold()) && !fix_way(*block, is_cold()))
        return false;
    add_certain_steps();
    for (llvm::BasicBlock* block : plan_.hot)
      for (llvm::Instruction& instruction : *block)
        if (!certain_.contains(&instruction))
          add_step(instruction);
    plan_.carried.assign(steady_.carried().begin(), steady_.carried().end());
    for (llvm::PHINode* phi : plan_.carried)
      need(*phi);
    // Their leaders are computed out of turn.
    if (!plan_.carried.empty())
      certain_.clear();
    find_doubtful_loads();
    return true;
  }

private:
  using block_test = std::function<bool(llvm::BasicBlock*)>;

  block_test is_cold() const {
    return [this](llvm::BasicBlock* block) { return plan_.cold.contains(block); };
  }

  /// For a block whose steady branch avoids one of its two ways.
  bool fix_way(llvm::BasicBlock& block, const block_test& is_avoided) {
    auto* const branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    if (branch == nullptr || branch->isUnconditional() ||
        llvm::count_if(llvm::successors(&block), is_avoided) != 1 ||
        steady_.leader_of(*branch->getCondition()) == nullptr)
      return false;
    plan_.ways[branch] = branch->getSuccessor(is_avoided(branch->getSuccessor(0)) ? 1 : 0);
    return true;
  }

  /// Each iteration starts with these, so they can come before it as well.
  void add_certain_steps() {
    const auto is_exit = [this](llvm::BasicBlock* block) { return !plan_.loop->contains(block); };
    for (llvm::BasicBlock* block = plan_.loop->getHeader();
         plan_.hot.contains(block) && !certain_.contains(&block->front());) {
      fix_way(*block, is_exit);
      for (llvm::Instruction& instruction : *block) {
        if (!llvm::isGuaranteedToTransferExecutionToSuccessor(&instruction))
          return;
        certain_.insert(&instruction);
        add_step(instruction);
      }
      llvm::BasicBlock* const way = plan_.ways.lookup(block->getTerminator());
      block = way != nullptr ? way : block->getSingleSuccessor();
    }
  }

  void add_step(llvm::Instruction& instruction) {
    auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (plan_.ways.contains(&instruction))
      need(*llvm::cast<llvm::BranchInst>(instruction).getCondition());
    else if (load != nullptr && (is_marked_load(*load) || steady_.reads_view(*load)) &&
             steady_.leader_of(*load) != nullptr)
      need(*load);
    else
      return;
    plan_.steps.push_back(&instruction);
  }

  void need(llvm::Value& value) {
    auto* const instruction = llvm::dyn_cast<llvm::Instruction>(&value);
    if (instruction == nullptr || !plan_.loop->contains(instruction) ||
        !plan_.leaders.insert({&value, steady_.leader_of(value)}).second)
      return;
    need(*steady_.leader_of(value));
    if (!llvm::isa<llvm::PHINode>(instruction))
      for (llvm::Value* operand : instruction->operand_values())
        need(*operand);
  }

  /// Only the use of its ticket shows that some memory holds a view at all.
  void find_doubtful_loads() {
    for (const auto& [value, leader] : plan_.leaders)
      if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(value);
          load != nullptr && (is_marked_load(*load) || (!steady_.reads_view(*load) &&
                                                        !llvm::isSafeToSpeculativelyExecute(load))))
        plan_.doubtful_loads.insert(leader);
    for (const auto& [value, leader] : plan_.leaders)
      if (llvm::isa<llvm::LoadInst>(value) && certain_.contains(value))
        plan_.doubtful_loads.remove(leader);
  }

  view_loop_plan& plan_;
  steady_values steady_;
  llvm::SmallPtrSet<llvm::Value*, 32> certain_;
};

} // namespace

std::optional<view_loop_plan> plan_view_loop(llvm::Loop& loop, const llvm::LoopInfo& loops,
                                             quiet_code& quiet, llvm::AAResults& aliases) {
  view_loop_plan plan;
  plan.loop = &loop;
  if (!find_hot_blocks(plan, loops, quiet) || !loop.isSafeToClone() ||
      !view_loop_planner(plan, aliases).run())
    return std::nullopt;
  return plan;
}

} // namespace hcamp::compiler::host
