#include "targets/nvptx/wavefronts/convergence.h"

#include "ir/primitives.h"
#include "ordering/pauses.h"
#include "targets/nvptx/coarsening/thread_patch.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/Transforms/Utils/Local.h>

namespace hcamp::compiler::nvptx {
namespace {

/// Lanes enter it from `start` alone, and all come to `end`.
struct parted_region {
  llvm::BasicBlock* start;
  llvm::BasicBlock* end;
  block_list blocks;
};

bool has_meeting(const llvm::BasicBlock* block) { return llvm::any_of(*block, is_meeting); }

parted_region region_around(llvm::BasicBlock* fork, llvm::DominatorTree& before,
                            const llvm::PostDominatorTree& after) {
  for (parted_region region{fork, after.getNode(fork)->getIDom()->getBlock(), {}};;) {
    region.blocks = blocks_between(region.start, region.end);
    llvm::BasicBlock* start = region.start;
    bool has_side_entry = region.blocks.contains(start);
    for (llvm::BasicBlock* block : region.blocks)
      for (llvm::BasicBlock* from : llvm::predecessors(block))
        if (from != region.start && !region.blocks.contains(from)) {
          has_side_entry = true;
          start = before.findNearestCommonDominator(start, from);
        }
    if (!has_side_entry)
      return region;
    if (start == region.start)
      region.end = after.getNode(region.end)->getIDom()->getBlock();
    region.start = start;
    region.end =
        after.findNearestCommonDominator(region.end, after.getNode(start)->getIDom()->getBlock());
  }
}

std::vector<parted_region> find_parted_regions(const access_analysis& lanes,
                                               llvm::DominatorTree& before) {
  const llvm::PostDominatorTree after(lanes.function);
  std::vector<parted_region> regions;
  for (llvm::BasicBlock* fork : lanes.flow.order()) {
    const auto covers = [](const parted_region& region, llvm::BasicBlock* block) {
      return region.start == block || region.blocks.contains(block);
    };
    if (!lanes.shapes.diverges(fork) ||
        llvm::any_of(regions, [&](const parted_region& known) { return covers(known, fork); }) ||
        llvm::none_of(blocks_between(fork, after.getNode(fork)->getIDom()->getBlock()),
                      has_meeting))
      continue;
    parted_region found = region_around(fork, before, after);
    std::erase_if(regions, [&](const parted_region& known) { return covers(found, known.start); });
    regions.push_back(std::move(found));
  }
  return regions;
}

/// A block, or a whole loop in which nobody meets.
struct station {
  llvm::SmallVector<llvm::BasicBlock*, 1> blocks;
  /// Those of the loops with meetings that end here, innermost first.
  llvm::SmallVector<llvm::BasicBlock*, 1> repeated_headers;
};

std::vector<station> stations_of(const parted_region& region, const control_flow& flow) {
  std::vector<station> stations;
  const llvm::Loop* quiet_loop = nullptr;
  for (const auto& [position, block] : llvm::enumerate(flow.order())) {
    if (!region.blocks.contains(block))
      continue;
    const llvm::Loop* loop = flow.loop_of(block);
    if (quiet_loop == nullptr || !quiet_loop->contains(block)) {
      stations.emplace_back();
      quiet_loop = flow.loops().isLoopHeader(block) && llvm::none_of(loop->blocks(), has_meeting)
                       ? loop
                       : nullptr;
    }
    stations.back().blocks.push_back(block);
    for (; loop != nullptr && !loop->contains(flow.order()[position + 1]) &&
           region.blocks.contains(loop->getHeader());
         loop = loop->getParentLoop())
      if (quiet_loop == nullptr || !quiet_loop->contains(loop))
        stations.back().repeated_headers.push_back(loop->getHeader());
  }
  return stations;
}

class route_builder : llvm::IRBuilder<> {
public:
  route_builder(const parted_region& region, std::vector<station> stations)
      : IRBuilder(&region.start->getParent()->getEntryBlock().front()), region_(region),
        stations_(std::move(stations)), due_(CreateAlloca(getInt32Ty())) {
    for (const auto& [number, stop] : llvm::enumerate(stations_))
      numbers_[stop.blocks.front()] = getInt32(number);
    numbers_[region.end] = getInt32(stations_.size());
  }

  void build() {
    const std::vector<block_list> pieces = cut_at_meetings();
    llvm::BasicBlock* const entrance = new_block();
    redirect(*region_.start, {}, entrance);
    SetInsertPoint(entrance);
    llvm::BasicBlock* const first = new_block();
    CreateCondBr(is_anywhere(CreateNot(is_due(region_.end))), first, region_.end);
    SetInsertPoint(first);
    llvm::DenseMap<const llvm::BasicBlock*, llvm::BasicBlock*> gates;
    for (const auto& [stop, parts] : llvm::zip(stations_, pieces)) {
      gates[stop.blocks.front()] = GetInsertBlock();
      visit(stop, parts.getArrayRef());
      for (llvm::BasicBlock* header : stop.repeated_headers) {
        llvm::BasicBlock* const onward = new_block();
        CreateCondBr(is_anywhere(is_due(header)), gates[header], onward);
        SetInsertPoint(onward);
      }
    }
    CreateBr(region_.end);
  }

private:
  llvm::BasicBlock* new_block() {
    return llvm::BasicBlock::Create(getContext(), "", due_->getFunction());
  }
  llvm::Value* is_due(const llvm::BasicBlock* block) {
    return CreateICmpEQ(CreateLoad(getInt32Ty(), due_), numbers_.at(block));
  }
  llvm::Value* lanes_where(llvm::Value* condition) {
    llvm::CallInst* const vote = CreateCall(
        due_->getModule()->getOrInsertFunction(primitive::ballot, getInt64Ty(), getInt32Ty()),
        CreateZExt(condition, getInt32Ty()));
    vote->setConvergent();
    vote->setDoesNotThrow();
    return vote;
  }
  llvm::Value* is_anywhere(llvm::Value* condition) {
    return CreateIsNotNull(lanes_where(condition));
  }

  /// Gives each station's code and meetings in turn, as blocks between which no value passes.
  std::vector<block_list> cut_at_meetings() {
    const auto demote_phis = [](llvm::BasicBlock* block) {
      while (auto* const phi = llvm::dyn_cast<llvm::PHINode>(&block->front()))
        llvm::DemotePHIToStack(phi);
    };
    demote_phis(region_.end);
    llvm::for_each(region_.blocks, demote_phis);
    std::vector<block_list> pieces;
    for (const station& stop : stations_) {
      block_list& parts = pieces.emplace_back();
      parts.insert(stop.blocks.begin(), stop.blocks.end());
      for (llvm::Instruction* meeting : llvm::to_vector(
               llvm::make_pointer_range(llvm::make_filter_range(*parts.front(), is_meeting)))) {
        parts.insert(meeting->getParent()->splitBasicBlock(meeting));
        parts.insert(meeting->getParent()->splitBasicBlock(meeting->getNextNode()));
      }
    }
    llvm::SmallVector<llvm::Instruction*> crossing;
    for (const block_list& parts : pieces)
      for (llvm::BasicBlock* block : parts)
        for (llvm::Instruction& value : *block)
          if (value.isUsedOutsideOfBlock(block))
            crossing.push_back(&value);
    for (llvm::Instruction* value : crossing)
      if (auto* const local = llvm::dyn_cast<llvm::AllocaInst>(value))
        local->moveBefore(due_);
      else
        llvm::DemoteRegToStack(*value);
    return pieces;
  }

  /// Instead of leaving for another station, the block notes which is due.
  void redirect(llvm::BasicBlock& block, llvm::ArrayRef<llvm::BasicBlock*> own_loop,
                llvm::BasicBlock* onward) {
    auto* const branch = llvm::cast<llvm::BranchInst>(block.getTerminator());
    for (unsigned edge = 0; edge < branch->getNumSuccessors(); ++edge) {
      if (llvm::is_contained(own_loop, branch->getSuccessor(edge)))
        continue;
      llvm::IRBuilder<> note(new_block());
      note.CreateStore(numbers_.at(branch->getSuccessor(edge)), due_);
      note.CreateBr(onward);
      branch->setSuccessor(edge, note.GetInsertBlock());
    }
  }

  void visit(const station& stop, llvm::ArrayRef<llvm::BasicBlock*> parts) {
    llvm::Value* const is_active = is_due(parts.front());
    const bool meets = parts.size() > stop.blocks.size();
    llvm::Value* const active_lanes = meets ? lanes_where(is_active) : nullptr;
    const auto go_through = [&](llvm::BasicBlock* part, llvm::Value* condition) {
      llvm::BasicBlock* const onward = new_block();
      CreateCondBr(condition, part, onward);
      SetInsertPoint(onward);
      return onward;
    };
    for (; meets && parts.size() > 1; parts = parts.drop_front(2)) {
      parts[0]->getTerminator()->setSuccessor(0, go_through(parts[0], is_active));
      auto& meeting = llvm::cast<llvm::CallInst>(*llvm::find_if(*parts[1], is_meeting));
      llvm::Value* const is_held = ordering::pause_of(meeting) == ordering::pause::barrier
                                       ? CreateIsNotNull(active_lanes)
                                       : getTrue();
      parts[1]->getTerminator()->setSuccessor(0, go_through(parts[1], is_held));
      leave_out_inactive_lanes(meeting, is_active, active_lanes);
    }
    llvm::BasicBlock* const onward = go_through(parts.front(), is_active);
    for (llvm::BasicBlock* part : parts)
      redirect(*part, meets ? llvm::ArrayRef<llvm::BasicBlock*>() : parts, onward);
  }

  static void leave_out_inactive_lanes(llvm::CallInst& meeting, llvm::Value* is_active,
                                       llvm::Value* active_lanes) {
    llvm::IRBuilder<> builder(&meeting);
    if (primitive::calls(meeting, primitive::ballot))
      meeting.setArgOperand(
          0, builder.CreateSelect(is_active, meeting.getArgOperand(0), builder.getInt32(0)));
    if (!primitive::calls(meeting, primitive::read_lane))
      return;
    llvm::Value* const has_source = builder.CreateTrunc(
        builder.CreateLShr(active_lanes,
                           builder.CreateZExt(meeting.getArgOperand(1), builder.getInt64Ty())),
        builder.getInt1Ty());
    builder.SetInsertPoint(meeting.getNextNode());
    llvm::Value* const result =
        builder.CreateSelect(has_source, &meeting, meeting.getArgOperand(2));
    meeting.replaceUsesWithIf(result, [&](llvm::Use& use) { return use.getUser() != result; });
  }

  const parted_region& region_;
  std::vector<station> stations_;
  llvm::AllocaInst* due_; ///< The number of the station that the lane runs next.
  llvm::DenseMap<const llvm::BasicBlock*, llvm::Constant*> numbers_;
};

} // namespace

bool converge_at_meetings(llvm::Function& body) {
  // An inactive lane passes operands that were never set.
  for (const llvm::StringRef name : {primitive::read_lane, primitive::ballot})
    for (llvm::CallInst* call : primitive::calls_of(*body.getParent(), name))
      for (unsigned number = 0; number < call->arg_size(); ++number) {
        call->removeParamAttr(number, llvm::Attribute::NoUndef);
        call->getCalledFunction()->removeParamAttr(number, llvm::Attribute::NoUndef);
      }
  std::vector<parted_region> regions;
  std::vector<std::vector<station>> stations;
  {
    const access_analysis lanes = analyse_body(body);
    llvm::DominatorTree dominators(body);
    regions = find_parted_regions(lanes, dominators);
    for (const parted_region& region : regions)
      stations.push_back(stations_of(region, lanes.flow));
  }
  for (const auto& [region, stops] : llvm::zip(regions, stations))
    route_builder(region, std::move(stops)).build();
  return !regions.empty();
}

} // namespace hcamp::compiler::nvptx
