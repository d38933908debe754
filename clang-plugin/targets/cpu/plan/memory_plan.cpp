#include "targets/cpu/plan/memory_plan.h"

#include "analysis/polling.h"
#include "targets/cpu/thread/precomputation.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include <set>

namespace hcamp::compiler::cpu {
namespace {

bool may_be_long(const llvm::SCEV* step, std::int64_t shortest) {
  return step != nullptr &&
         std::abs(region_analysis::constant(step).value_or(shortest)) >= shortest;
}

/// Such as `i % 256` and `i ^ 1`, which do best if groups start at round numbers.
bool cuts_index_into_pieces(const llvm::Instruction& instruction, const shape_analysis& shapes) {
  const unsigned opcode = instruction.getOpcode();
  return (instruction.isIntDivRem() || opcode == llvm::Instruction::And ||
          opcode == llvm::Instruction::Xor || opcode == llvm::Instruction::LShr ||
          opcode == llvm::Instruction::AShr) &&
         shapes.of(instruction.getOperand(0)).is_linear();
}

class prefetch_planner {
public:
  explicit prefetch_planner(region_analysis& analysis)
      : analysis_(analysis), evolution_(analysis.evolution()) {}

  /// A row that starts within a line shares that with the one before, and ends in a new one.
  void add(const access& stream, const llvm::SCEV* step, std::int64_t steps = 1) {
    const llvm::SCEV* const ahead = evolution_.getAddExpr(evolution_.getMulExpr(step, bytes(steps)),
                                                          bytes(cache_line_bytes - 1));
    if (llvm::SCEVExpander(evolution_, stream.instruction->getDataLayout(), "")
            .isSafeToExpandAt(ahead, stream.instruction))
      found.push_back({stream.address, ahead, stream.instruction});
  }

  /// The processor stops guessing at each page's end. Of a loop over a window, as in a filter, only
  /// the last iteration reads a new row.
  void add_further_in_row(const access& stream) {
    llvm::Instruction* place = stream.instruction;
    if (stream.loop != nullptr) {
      llvm::BasicBlock* const exit = stream.loop->getOutermostLoop()->getUniqueExitBlock();
      if (exit == nullptr ||
          !analysis_.flow.dominators().dominates(stream.address, exit->getTerminator()))
        return;
      place = exit->getTerminator();
    }
    found.push_back({stream.address, bytes(bytes_ahead_in_row), place, true});
  }

  /// A tile's rows are short and far apart.
  void add_next_tile(const access& stream) {
    llvm::Value* const tile = analysis_.function.getArg(tile_x);
    llvm::ValueToSCEVMapTy next{{tile, evolution_.getAddExpr(evolution_.getSCEV(tile),
                                                             evolution_.getOne(tile->getType()))}};
    const llvm::SCEV* const here = evolution_.getSCEV(stream.address);
    const llvm::SCEV* const step =
        evolution_.getMinusSCEV(llvm::SCEVParameterRewriter::rewrite(here, evolution_, next), here);
    const std::optional<parameter_set> inputs = inputs_of(*stream.address);
    if (inputs && !inputs->test(kept_before) && !step->isZero() &&
        !llvm::isa<llvm::SCEVCouldNotCompute>(step))
      add(stream, step);
  }

  const llvm::SCEV* bytes(std::int64_t count) {
    return evolution_.getConstant({64, static_cast<std::uint64_t>(count), true});
  }

  std::vector<prefetch> found;

private:
  region_analysis& analysis_;
  llvm::ScalarEvolution& evolution_;
};

} // namespace

stream_list find_streams(region_analysis& analysis) {
  constexpr std::size_t most_streams = 8;
  constexpr int columns_in_window = 3;
  // Such a neighbour lies at a distance that is known only when it runs.
  const auto has_wrapped = [](const access& each) {
    return inputs_of(*each.address).value_or(parameter_set()).test(run_start);
  };
  stream_list found;
  for (const access& each : analysis.accesses()) {
    const auto is_beside = [&](const access* earlier) {
      const auto distance = analysis.distance(*earlier->instruction, *each.instruction);
      return distance && std::abs(*distance) < cache_line_bytes;
    };
    if (!each.is_plain() || !each.view || each.along_row.stride <= 0 ||
        llvm::any_of(found, is_beside))
      continue;
    // Of a window's rows, the last tends to be the one that is new.
    const auto wraps_alike = [&](const access* other) {
      return other->view == each.view && has_wrapped(*other);
    };
    if (has_wrapped(each) && llvm::count_if(found, wraps_alike) == columns_in_window)
      found.erase(llvm::find_if(found, wraps_alike));
    if (found.size() == most_streams)
      found.pop_back();
    found.push_back(&each);
  }
  return found;
}

const llvm::Loop* plan_turns(const region_analysis& analysis, const stream_list& streams) {
  constexpr std::int64_t page_bytes = 4096;
  const auto* const found = llvm::find_if(streams, [&](const access* stream) {
    return may_be_long(stream->likely_step, page_bytes) && stream->loop->isOutermost() &&
           analysis.is_uniform(stream->likely_step);
  });
  // A group that spins for a lock or a flag would never let a paused one go on.
  return found != streams.end() && !may_wait(analysis.function) ? (*found)->loop : nullptr;
}

stream_plan plan_streaming(const region_analysis& analysis) {
  bool orders_memory = false;
  for (const llvm::Instruction& instruction : llvm::instructions(analysis.function)) {
    if (cuts_index_into_pieces(instruction, analysis.shapes))
      return {};
    orders_memory |= instruction.isAtomic() || instruction.isVolatile();
  }
  std::set<std::optional<std::int64_t>> read_views, streamed_views;
  for (const access& each : analysis.accesses())
    if (each.is_global && !each.writes())
      read_views.insert(each.view);

  stream_plan plan;
  for (const access& each : analysis.accesses()) {
    if (!each.is_plain() || !each.view || !each.along_row.is_linear() ||
        each.along_row.stride != each.bytes || each.loop != nullptr || !inputs_of(*each.address))
      continue;
    if (plan.aligned == nullptr || (each.writes() && !plan.aligned->mayWriteToMemory()))
      plan.aligned = each.instruction;
    if (orders_memory || read_views.contains(each.view))
      continue;
    plan.stores.push_back(each.instruction);
    if (streamed_views.insert(each.view).second)
      plan.streamed_bytes += each.bytes;
  }
  return plan;
}

std::vector<prefetch> plan_prefetches(region_analysis& analysis, const stream_list& streams,
                                      const region_plan& plan, const kernel_interface& interface) {
  constexpr std::int64_t long_step = 512, iterations_ahead = 4, many_instructions = 40;
  const bool runs_along_rows = !plan.block && (!interface.is_tiled() || interface.rank == 1);
  prefetch_planner planner(analysis);
  for (const access* stream : streams) {
    if (llvm::is_contained(plan.panel.loads, stream->instruction))
      continue;
    if (stream->loop != nullptr) {
      // The processor overlaps enough iterations of a quick loop by itself.
      if (may_be_long(stream->likely_step, long_step) &&
          (stream->loop == plan.turns || instruction_count(*stream->loop) >= many_instructions))
        planner.add(*stream, stream->likely_step, iterations_ahead);
      if (runs_along_rows && !interface.is_tiled() && plan.turns == nullptr)
        planner.add_further_in_row(*stream);
    } else if (runs_along_rows) {
      if (!llvm::is_contained(plan.stream.stores, stream->instruction))
        planner.add_further_in_row(*stream);
    } else if (interface.is_tiled()) {
      planner.add_next_tile(*stream);
    } else {
      planner.add(*stream, planner.bytes(stream->along_row.stride * plan.block->row_lanes));
    }
  }
  return std::move(planner.found);
}

std::vector<prefetch> plan_prefetches_across_barriers(region_analysis& analysis) {
  llvm::SmallPtrSet<const llvm::Loop*, 4> with_barriers;
  for (const llvm::CallInst* call :
       primitive::calls_of(*analysis.function.getParent(), primitive::barrier))
    for (const llvm::Loop* loop = analysis.flow.loop_of(call->getParent()); loop != nullptr;
         loop = loop->getParentLoop())
      with_barriers.insert(loop);
  prefetch_planner planner(analysis);
  for (const access* stream : find_streams(analysis))
    if (stream->likely_step != nullptr && with_barriers.contains(stream->loop))
      planner.add(*stream, stream->likely_step);
  return std::move(planner.found);
}

} // namespace hcamp::compiler::cpu
