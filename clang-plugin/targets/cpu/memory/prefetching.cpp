#include "targets/cpu/memory/prefetching.h"

#include "targets/cpu/memory/streaming.h"
#include "targets/cpu/thread/precomputation.h"
#include "targets/cpu/thread/region_analysis.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace hcamp::compiler::cpu {
namespace {

/// As LLVM numbers them. The second level keeps more fetches in flight than the first.
enum class cache : std::uint8_t { second_level = 2, first_level = 3 };

void fetch(llvm::IRBuilder<>& builder, llvm::Value* address, cache into) {
  constexpr unsigned for_reading = 0, as_data = 1;
  builder.CreateIntrinsic(llvm::Intrinsic::prefetch, {address->getType()},
                          {address, builder.getInt32(for_reading),
                           builder.getInt32(llvm::to_underlying(into)), builder.getInt32(as_data)});
}

bool is_slow_to_repeat(const llvm::Loop& loop) {
  constexpr unsigned many_instructions = 40;
  return instruction_count(loop) >= many_instructions ||
         llvm::any_of(loop.blocks(), [](const llvm::BasicBlock* block) {
           return llvm::any_of(*block, std::mem_fn(&llvm::Instruction::isAtomic));
         });
}

} // namespace

llvm::SmallVector<llvm::Instruction*> find_streams(llvm::Function& region,
                                                   region_analysis& analysis) {
  constexpr std::size_t most_streams = 8;
  llvm::SmallVector<llvm::Instruction*> found;
  for (llvm::Instruction& access : llvm::instructions(region)) {
    if (!is_plain_access(access) || !view_of(llvm::getLoadStorePointerOperand(&access)) ||
        analysis.address_shape(access).stride <= 0)
      continue;
    const auto is_beside = [&](llvm::Instruction* earlier) {
      const std::optional<std::int64_t> distance = analysis.distance(*earlier, access);
      return distance && std::abs(*distance) < cache_line_bytes;
    };
    if (llvm::any_of(found, is_beside))
      continue;
    // Of a window's rows, the last tends to be the one that is new.
    if (found.size() == most_streams)
      found.pop_back();
    found.push_back(&access);
  }
  return found;
}

bool is_prefetch(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::prefetch;
}

void prefetch_line(llvm::IRBuilder<>& builder, llvm::Value* address) {
  fetch(builder, address, cache::second_level);
}

void prefetch_further_in_row(llvm::IRBuilder<>& builder, llvm::Value* address) {
  constexpr std::int64_t bytes_ahead = 4096;
  prefetch_line(builder, builder.CreatePtrAdd(address, builder.getInt64(bytes_ahead)));
}

void prefetch_later_iteration(llvm::Instruction& access, const llvm::Loop& loop,
                              llvm::Value* step) {
  constexpr std::int64_t iterations_ahead = 4;
  llvm::IRBuilder<> builder(&access);
  llvm::Value* const bytes = builder.CreateMul(step, builder.getInt64(iterations_ahead));
  // A group that starts within a line shares that with the group before, and ends in a new one.
  fetch(builder,
        builder.CreatePtrAdd(llvm::getLoadStorePointerOperand(&access),
                             builder.CreateAdd(bytes, builder.getInt64(cache_line_bytes - 1))),
        is_slow_to_repeat(loop) ? cache::first_level : cache::second_level);
}

void prefetch_along_row(llvm::Function& region) {
  region_analysis analysis(region);
  for (llvm::Instruction* access : find_streams(region, analysis)) {
    if (analysis.flow.loop_of(access->getParent()) != nullptr || may_stream(*access))
      continue;
    llvm::IRBuilder<> builder(access);
    prefetch_further_in_row(builder, llvm::getLoadStorePointerOperand(access));
  }
}

void prefetch_after_loops(llvm::Function& region) {
  region_analysis analysis(region);
  const llvm::DominatorTree dominators(region);
  for (llvm::Instruction* access : find_streams(region, analysis)) {
    const llvm::Loop* const loop = analysis.loops().getLoopFor(access->getParent());
    llvm::BasicBlock* const exit =
        loop != nullptr ? loop->getOutermostLoop()->getUniqueExitBlock() : nullptr;
    llvm::Value* const address = llvm::getLoadStorePointerOperand(access);
    if (exit == nullptr || !dominators.dominates(address, exit->getTerminator()))
      continue;
    llvm::IRBuilder<> builder(exit->getTerminator());
    prefetch_further_in_row(builder, address);
  }
  for (llvm::Loop* loop : analysis.loops())
    llvm::formLCSSARecursively(*loop, dominators, &analysis.loops(), nullptr);
}

void prefetch_next_tile(llvm::Function& region) {
  region_analysis analysis(region);
  for (llvm::Instruction* access : find_streams(region, analysis)) {
    llvm::Value* const address = llvm::getLoadStorePointerOperand(access);
    const std::optional<parameter_set> inputs = inputs_of(*address);
    if (!inputs || !inputs->test(tile_x) || inputs->test(kept_before) ||
        analysis.flow.loop_of(access->getParent()) != nullptr)
      continue;
    llvm::IRBuilder<> builder(access);
    llvm::Value* const tile = region.getArg(tile_x);
    llvm::DenseMap<llvm::Value*, llvm::Value*> copies;
    copies[tile] = builder.CreateAdd(tile, builder.getInt32(1));
    // A row that starts within a line shares that with the tile before, and ends in a new one.
    prefetch_line(builder, builder.CreatePtrAdd(recompute(address, builder, copies),
                                                builder.getInt64(cache_line_bytes - 1)));
  }
}

void prefetch_across_barriers(llvm::Function& body) {
  region_analysis analysis(body);
  const auto barriers = primitive::calls_of(*body.getParent(), primitive::barrier);
  llvm::SCEVExpander expander(analysis.evolution(), body.getDataLayout(), "");
  for (llvm::Instruction* access : find_streams(body, analysis)) {
    const llvm::Loop* const loop = analysis.flow.loop_of(access->getParent());
    const llvm::SCEV* const step = analysis.likely_step_in_loop(*access);
    if (step == nullptr || !expander.isSafeToExpandAt(step, access) ||
        llvm::none_of(barriers, [&](const llvm::CallInst* call) { return loop->contains(call); }))
      continue;
    llvm::IRBuilder<> builder(access);
    llvm::Value* const bytes = builder.CreateAdd(expander.expandCodeFor(step, nullptr, access),
                                                 builder.getInt64(cache_line_bytes - 1));
    prefetch_line(builder, builder.CreatePtrAdd(llvm::getLoadStorePointerOperand(access), bytes));
  }
}

void prefetch_next_strip(llvm::Function& region, unsigned lanes) {
  region_analysis analysis(region);
  for (llvm::Instruction* access : find_streams(region, analysis)) {
    if (analysis.flow.loop_of(access->getParent()) != nullptr)
      continue;
    llvm::IRBuilder<> builder(access);
    const std::int64_t width = analysis.address_shape(*access).stride * lanes;
    prefetch_line(builder, builder.CreatePtrAdd(llvm::getLoadStorePointerOperand(access),
                                                builder.getInt64(width + cache_line_bytes - 1)));
  }
}

void prefetch_in_loops(llvm::Function& region) {
  constexpr std::int64_t long_step = 512;
  region_analysis analysis(region);
  llvm::SCEVExpander expander(analysis.evolution(), region.getDataLayout(), "");
  for (llvm::Instruction* access : find_streams(region, analysis)) {
    const llvm::Loop* const loop = analysis.flow.loop_of(access->getParent());
    const llvm::SCEV* const step = analysis.likely_step_in_loop(*access);
    if (step == nullptr || !expander.isSafeToExpandAt(step, access) ||
        std::abs(region_analysis::constant(step).value_or(long_step)) < long_step ||
        !is_slow_to_repeat(*loop))
      continue;
    prefetch_later_iteration(*access, *loop, expander.expandCodeFor(step, nullptr, access));
  }
}

} // namespace hcamp::compiler::cpu
