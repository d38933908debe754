#include "targets/cpu/memory/panels.h"

#include "analysis/roots.h"
#include "ir/llvm_passes.h"
#include "targets/cpu/thread/precomputation.h"

#include <llvm/ADT/SmallSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace hcamp::compiler::cpu {
namespace {

/// Whether each branch that may keep a thread from the block, since `top`, has such a condition.
bool is_reached_by(const llvm::BasicBlock* block, const llvm::BasicBlock* top,
                   const control_flow& flow, llvm::function_ref<bool(const llvm::Value&)> suits) {
  for (; block != top; block = flow.scope_of(block)) {
    if (flow.loops().isLoopHeader(block) || flow.is_inevitable(block))
      continue;
    const llvm::BasicBlock* const before = block->getSinglePredecessor();
    if (before == nullptr ||
        !suits(*llvm::cast<llvm::BranchInst>(before->getTerminator())->getCondition()))
      return false;
  }
  return true;
}

/// A copy of the region that counts its way through the panel.
class panel_user : public llvm::IRBuilder<> {
public:
  panel_user(llvm::Function& region, const panel_plan& plan, std::uint64_t offset, unsigned width)
      : IRBuilder(region.getContext()), copy(*llvm::CloneFunction(&region, twins)), width_(width) {
    SetInsertPoint(copy.getEntryBlock().getFirstInsertionPt());
    used = CreateAlloca(getInt64Ty());
    start = CreateConstInBoundsGEP1_64(getInt8Ty(), copy.getArg(scratch_memory), offset);
    column = CreateSExt(CreateNSWSub(copy.getArg(thread_x), copy.getArg(tile_x)), getInt64Ty());
    CreateStore(getInt64(most_lanes * sizeof(std::int32_t)), used);
    for (llvm::Instruction* load : plan.loads)
      loads.push_back(llvm::cast<llvm::LoadInst>(twins[load]));
  }

  /// Beyond the panel's end, all rows share its last.
  llvm::Value* place_of(llvm::LoadInst& load, bool may_overflow) {
    const std::uint64_t row_bytes = width_ * access_bytes(load);
    llvm::Value* row = CreateLoad(getInt64Ty(), used);
    CreateStore(CreateAdd(row, getInt64(row_bytes)), used);
    if (may_overflow)
      row = CreateBinaryIntrinsic(llvm::Intrinsic::umin, row, getInt64(panel_bytes - row_bytes));
    return CreateInBoundsGEP(load.getType(), CreateInBoundsPtrAdd(start, row), column);
  }

  llvm::ValueToValueMapTy twins;
  llvm::Function& copy;
  llvm::SmallVector<llvm::LoadInst*> loads;
  llvm::Value* start;
  llvm::Value* used;
  llvm::Value* column;

private:
  unsigned width_;
};

llvm::Function* make_filler(panel_user&& user, const llvm::Loop& loop) {
  for (llvm::Instruction& store : llvm::make_early_inc_range(llvm::instructions(user.copy)))
    if (store.mayWriteToMemory() && llvm::getLoadStorePointerOperand(&store) != user.used)
      store.eraseFromParent();
  for (llvm::LoadInst* load : user.loads) {
    user.SetInsertPoint(load->getNextNode());
    user.CreateStore(load, user.place_of(*load, true));
  }
  user.SetInsertPoint(
      llvm::cast<llvm::BasicBlock>(user.twins[loop.getUniqueExitBlock()])->getFirstInsertionPt());
  llvm::Value* const fits =
      user.CreateICmpULE(user.CreateLoad(user.getInt64Ty(), user.used), user.getInt64(panel_bytes));
  user.CreateStore(user.CreateZExt(fits, user.getInt32Ty()),
                   user.CreateInBoundsGEP(user.getInt32Ty(), user.start, user.column));
  // The thread ends here, and at any other loop, which could be waiting for a store that is gone.
  llvm::SmallVector<llvm::Instruction*> ends = {&*user.GetInsertPoint()};
  for (const llvm::Loop* other : llvm::LoopInfo(llvm::DominatorTree(user.copy)))
    if (other->getHeader() != user.twins[loop.getHeader()])
      ends.push_back(other->getHeader()->getFirstNonPHI());
  for (llvm::Instruction* end : ends)
    llvm::changeToUnreachable(end);
  return &user.copy;
}

llvm::Function* make_reader(panel_user&& user) {
  for (llvm::LoadInst* load : user.loads) {
    user.SetInsertPoint(load);
    primitive::replace(*load, user.CreateLoad(load->getType(), user.place_of(*load, false)));
  }
  return &user.copy;
}

} // namespace

panel_plan find_shared_loads(const region_analysis& analysis, const kernel_interface& interface) {
  const control_flow& flow = analysis.flow;
  const shape_analysis& down = analysis.down_columns();
  const auto* const header = llvm::find_if(
      flow.order(), [&](const llvm::BasicBlock* block) { return flow.loop_of(block) != nullptr; });
  if (header == flow.order().end() || !analysis.function.getArg(tile_x)->use_empty())
    return {};
  panel_plan plan{flow.loop_of(*header), {}};
  if (plan.loop->getUniqueExitBlock() == nullptr ||
      llvm::any_of(plan.loop->getLoopsInPreorder(),
                   [&](const llvm::Loop* loop) {
                     return analysis.shapes.diverges(loop) || down.diverges(loop);
                   }) ||
      !is_reached_by(*header, flow.order().front(), flow,
                     [](const llvm::Value& test) { return inputs_of(test).has_value(); }))
    return {};

  // Other threads cannot write what several rows read, but the thread itself could.
  const unsigned end = flow.position(*header) + plan.loop->getNumBlocks();
  llvm::SmallSet<std::optional<std::int64_t>, 4> written, shared;
  for (const llvm::BasicBlock* block : flow.order().take_front(end))
    for (const llvm::Instruction& instruction : *block) {
      const access* const each = analysis.find(instruction);
      if (instruction.mayWriteToMemory() && (each == nullptr || !each->is_plain()))
        return {};
      if (each == nullptr || place_in_block(&instruction))
        continue;
      if (each->writes())
        written.insert(each->view);
      else if (down.of(each->address).is_uniform())
        shared.insert(each->view);
      if (!each->writes() && each->view && each->loop != nullptr && !each->along_row.is_uniform() &&
          down.of(each->address).is_uniform() && is_word(instruction.getType()) &&
          is_reached_by(block, *header, flow, [&](const llvm::Value& test) {
            return analysis.shapes.of(&test).is_uniform() && down.of(&test).is_uniform();
          }))
        plan.loads.push_back(each->instruction);
    }
  for (const std::optional<std::int64_t> view : written)
    if (const capture* const own = interface.view_at(view);
        own == nullptr || (own->flags & HCAMP_CAPTURE_APART) == 0 || shared.contains(view) ||
        llvm::any_of(shared, [&](auto other) { return !interface.view_at(other); }))
      return {};
  return plan;
}

panel_versions make_panel_versions(llvm::Function& region, const panel_plan& plan,
                                   std::uint64_t offset, unsigned width) {
  const panel_versions versions{make_filler({region, plan, offset, width}, *plan.loop),
                                make_reader({region, plan, offset, width})};
  normalise_control_flow(*region.getParent());
  run_passes(*region.getParent(), "function(mem2reg,adce)");
  normalise_control_flow(*region.getParent());
  return versions;
}

} // namespace hcamp::compiler::cpu
