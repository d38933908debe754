#include "host/view_loops.h"

#include "host/view_loop_plan.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <utility>
#include <vector>

namespace hcamp::compiler::host {
namespace {

class view_loop_writer {
public:
  explicit view_loop_writer(const view_loop_plan& plan)
      : plan_(plan), header_(*plan.loop->getHeader()), function_(*header_.getParent()),
        before_loop_(*plan.loop->getLoopPreheader()), builder_(header_.getContext()) {}

  void write() {
    copy_hot_blocks();
    keep_slow_version_small();
    llvm::AllocaInst* const is_untested = make_flag(true);
    for (llvm::BasicBlock* block : plan_.cold)
      set_flag(*is_untested, *block->getFirstInsertionPt());
    llvm::MapVector<llvm::Value*, llvm::AllocaInst*> has_run;
    for (llvm::Value* leader : plan_.doubtful_loads)
      has_run[leader] = make_flag(false);
    for (const auto& [value, leader] : plan_.leaders)
      if (llvm::isa<llvm::LoadInst>(value) && has_run.contains(leader))
        set_flag(*has_run[leader], *llvm::cast<llvm::Instruction>(value)->getNextNode());

    slow_body_ = header_.splitBasicBlock(header_.getFirstNonPHI());
    header_.getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&header_);
    llvm::Value* is_worth_testing = builder_.CreateLoad(builder_.getInt1Ty(), is_untested);
    for (const auto& [leader, flag] : has_run)
      is_worth_testing =
          builder_.CreateAnd(is_worth_testing, builder_.CreateLoad(builder_.getInt1Ty(), flag));
    require(*is_worth_testing);
    for (llvm::PHINode* phi : plan_.carried)
      require(*builder_.CreateICmpEQ(phi, at_top(*phi)));
    builder_.CreateStore(builder_.getFalse(), is_untested);
    for (llvm::Instruction* step : plan_.steps)
      take(*step);
    enter_fast_version();
  }

private:
  template <typename T> T& copy_of(T& original) { return *llvm::cast<T>(copies_[&original]); }

  void copy_hot_blocks() {
    llvm::SmallVector<llvm::BasicBlock*> copied;
    for (llvm::BasicBlock* block : plan_.hot)
      copies_[block] = copied.emplace_back(llvm::CloneBasicBlock(block, copies_, "", &function_));
    for (llvm::BasicBlock* block : plan_.hot) {
      llvm::BasicBlock& copy = copy_of(*block);
      for (llvm::PHINode& phi : copy.phis())
        phi.removeIncomingValueIf(
            [&](unsigned number) { return !plan_.hot.contains(phi.getIncomingBlock(number)); },
            /*DeletePHIIfEmpty=*/false);
      if (llvm::BasicBlock* const way = plan_.ways.lookup(block->getTerminator())) {
        llvm::Instruction* const test = copy.getTerminator();
        llvm::BranchInst::Create(way, test)->copyMetadata(
            *test, {llvm::LLVMContext::MD_loop, llvm::LLVMContext::MD_dbg});
        test->eraseFromParent();
      }
      for (llvm::BasicBlock* next : llvm::successors(&copy))
        if (!plan_.hot.contains(next))
          for (llvm::PHINode& phi : next->phis()) {
            llvm::Value* const result = phi.getIncomingValueForBlock(block);
            phi.addIncoming(copies_.count(result) != 0 ? &copy_of(*result) : result, &copy);
          }
    }
    llvm::remapInstructionsInBlocks(copied, copies_);
    llvm::SmallVector<llvm::MDNode*> scopes;
    llvm::identifyNoAliasScopesToClone(copied, scopes);
    llvm::cloneAndAdaptNoAliasScopes(scopes, copied, builder_.getContext(), "fast");
  }

  /// The program's own pragmas are for the fast version.
  void keep_slow_version_small() {
    plan_.loop->setLoopID(nullptr);
    plan_.loop->setLoopAlreadyUnrolled();
  }

  llvm::AllocaInst* make_flag(bool before_loop) {
    builder_.SetInsertPointPastAllocas(&function_);
    llvm::AllocaInst* const flag = builder_.CreateAlloca(builder_.getInt1Ty());
    builder_.SetInsertPoint(before_loop_.getTerminator());
    builder_.CreateStore(builder_.getInt1(before_loop), flag);
    return flag;
  }

  void set_flag(llvm::AllocaInst& flag, llvm::Instruction& before) {
    builder_.SetInsertPoint(&before);
    builder_.CreateStore(builder_.getTrue(), &flag);
  }

  /// Otherwise this iteration is a slow one.
  void require(llvm::Value& condition) {
    auto* const passed =
        llvm::BasicBlock::Create(builder_.getContext(), "", &function_, slow_body_);
    builder_.CreateCondBr(builder_.CreateFreeze(&condition), passed, slow_body_);
    builder_.SetInsertPoint(passed);
  }

  void take(llvm::Instruction& step) {
    if (auto* const branch = llvm::dyn_cast<llvm::BranchInst>(&step)) {
      llvm::Value* const condition = at_top(*branch->getCondition());
      require(plan_.ways.lookup(branch) == branch->getSuccessor(0)
                  ? *condition
                  : *builder_.CreateNot(condition));
      return;
    }
    llvm::Instruction& copy = copy_of(step);
    copy.replaceAllUsesWith(at_top(step));
    copy.eraseFromParent();
  }

  /// Computes a steady value before the iteration.
  llvm::Value* at_top(llvm::Value& value) {
    llvm::Value* const leader = plan_.leaders.lookup(&value);
    if (leader == nullptr || (leader == &value && llvm::isa<llvm::PHINode>(value)))
      return &value;
    if (leader != &value)
      return at_top(*leader);
    if (llvm::Value* const known = hoisted_.lookup(leader))
      return known;
    llvm::Instruction* const hoisted = llvm::cast<llvm::Instruction>(leader)->clone();
    for (llvm::Use& operand : hoisted->operands())
      operand = at_top(*operand);
    hoisted->dropUBImplyingAttrsAndUnknownMetadata();
    hoisted->dropPoisonGeneratingFlags();
    return hoisted_[leader] = builder_.Insert(hoisted);
  }

  void enter_fast_version() {
    builder_.CreateBr(&copy_of(header_));
    for (llvm::PHINode& phi : header_.phis())
      copy_of(phi).addIncoming(&phi, builder_.GetInsertBlock());
  }

  const view_loop_plan& plan_;
  llvm::BasicBlock& header_;
  llvm::Function& function_;
  llvm::BasicBlock& before_loop_;
  llvm::BasicBlock* slow_body_ = nullptr;
  llvm::IRBuilder<> builder_;
  llvm::ValueToValueMapTy copies_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> hoisted_;
};

} // namespace

bool version_view_loops(llvm::Function& function, quiet_code& quiet,
                        llvm::FunctionAnalysisManager& analyses) {
  bool has_changed = false;
  llvm::SmallVector<llvm::BasicBlock*> headers;
  for (const llvm::Loop* loop : analyses.getResult<llvm::LoopAnalysis>(function))
    headers.push_back(loop->getHeader());
  // One depth at a time. A slow iteration may be long, so its inner loops get versions too.
  while (!headers.empty()) {
    auto& loops = analyses.getResult<llvm::LoopAnalysis>(function);
    auto& dominators = analyses.getResult<llvm::DominatorTreeAnalysis>(function);
    llvm::AAResults& aliases = analyses.getResult<llvm::AAManager>(function);
    llvm::SmallVector<llvm::Loop*> prepared;
    for (llvm::BasicBlock* header : std::exchange(headers, {})) {
      llvm::Loop* const loop = loops.getLoopFor(header);
      for (const llvm::Loop* inner : *loop)
        headers.push_back(inner->getHeader());
      if (loop->getLoopPreheader() != nullptr ||
          llvm::InsertPreheaderForLoop(loop, &dominators, &loops, nullptr, false) != nullptr)
        prepared.push_back(loop);
    }
    // This changes the operands in other loops, so no plan may be made before it.
    for (llvm::Loop* loop : prepared)
      llvm::formLCSSARecursively(*loop, dominators, &loops, nullptr);
    std::vector<view_loop_plan> plans;
    for (llvm::Loop* loop : prepared)
      if (std::optional<view_loop_plan> plan = plan_view_loop(*loop, loops, quiet, aliases))
        plans.push_back(std::move(*plan));
    for (const view_loop_plan& plan : plans)
      view_loop_writer(plan).write();
    has_changed |= !plans.empty();
    analyses.invalidate(function, llvm::PreservedAnalyses::none());
  }
  return has_changed;
}

} // namespace hcamp::compiler::host
