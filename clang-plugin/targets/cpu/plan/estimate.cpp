#include "targets/cpu/plan/estimate.h"

#include "analysis/records.h"
#include "lowering/math_functions.h"
#include "targets/cpu/memory/records.h"

namespace hcamp::compiler::cpu {
namespace {

class estimator {
public:
  estimator(region_analysis& analysis, const instruction_set& processor)
      : analysis_(analysis), costs_(processor.costs), lanes_(processor.register_lanes) {}

  estimate run() {
    llvm::DenseMap<const llvm::Loop*, estimate> rounds;
    for (llvm::BasicBlock* block : analysis_.flow.order())
      add_block(*block, rounds[analysis_.flow.loop_of(block)]);
    const auto loops = analysis_.loops().getLoopsInPreorder();
    for (const llvm::Loop* loop : llvm::reverse(loops)) {
      const estimate round = rounds.lookup(loop);
      add_loop(*loop, round, rounds[loop->getParentLoop()]);
    }
    estimate whole = rounds[nullptr];
    whole.scalar += costs_.loop_round;
    whole.accesses = accesses_;
    return whole;
  }

private:
  double work_of(const llvm::Instruction& instruction) const {
    if (ranges::is_range_test(instruction))
      return instruction.isTerminator() ? costs_.range_test : 0;
    if (llvm::isa<llvm::GetElementPtrInst, llvm::CastInst, llvm::PHINode>(instruction) ||
        (instruction.isTerminator() && instruction.getNumSuccessors() < 2))
      return 0;
    if (is_math_call(instruction))
      return costs_.math_function;
    return instruction.isIntDivRem() || instruction.getOpcode() == llvm::Instruction::FDiv
               ? costs_.division
               : 1;
  }

  /// Whether the access joins a recent one in a record.
  bool has_neighbour(const access& moved, llvm::ArrayRef<const access*> earlier) {
    return llvm::any_of(earlier.take_back(most_record_fields), [&](const access* other) {
      const auto distance = analysis_.distance(*other->instruction, *moved.instruction);
      return other->writes() == moved.writes() && distance &&
             std::abs(*distance) <= 2 * moved.bytes;
    });
  }

  movement movement_of(const access& moved, llvm::ArrayRef<const access*> earlier) {
    const std::int64_t stride = std::abs(moved.along_row.stride);
    if (moved.along_row.is_uniform())
      return movement::shared;
    if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(moved.instruction))
      return movement::atomic;
    if (moved.along_row.is_linear() && stride <= moved.bytes)
      return moved.pieces.empty() ? movement::adjacent : movement::in_pieces;
    if ((moved.along_row.is_linear() && stride <= most_record_fields * moved.bytes) ||
        walks_distant_row(*moved.instruction) || moved.pattern || analysis_.is_transposed(moved))
      return movement::shuffled;
    return moved.along_row.is_linear() || has_neighbour(moved, earlier) ? movement::strided
                                                                        : movement::scattered;
  }

  void add_access(const access& moved, movement how, estimate& sum) {
    ++accesses_[llvm::to_underlying(how)];
    if (how == movement::atomic) {
      sum.scalar += costs_.atomic;
      sum.vector += costs_.atomic;
    }
    sum.vector += how == movement::shuffled    ? costs_.shuffled_access
                  : how == movement::strided   ? costs_.strided_access
                  : how != movement::scattered ? 0
                  : moved.writes()             ? costs_.scatter
                                               : costs_.gather;
    // Neighbours that run one after another come back to a line long after it was fetched.
    const std::optional<std::int64_t> step = region_analysis::constant(moved.likely_step);
    if (moved.loop != nullptr && moved.view && shares_lines(moved.along_row) &&
        (!step || std::abs(*step) >= cache_line_bytes))
      sum.scalar += costs_.cache_miss;
  }

  void add_block(llvm::BasicBlock& block, estimate& sum) {
    const bool is_in_loop = analysis_.flow.loop_of(&block) != nullptr;
    llvm::SmallVector<const access*> earlier;
    for (const llvm::Instruction& instruction : block) {
      const access* const moved = analysis_.find(instruction);
      const bool is_shared = moved != nullptr && moved->writes() ? moved->along_row.is_uniform()
                             : instruction.isTerminator()
                                 ? !analysis_.shapes.diverges(&block)
                                 : analysis_.shapes.of(&instruction).is_uniform();
      // What all threads share outside loops leaves the loop over threads too.
      if (is_shared && !is_in_loop)
        continue;
      sum.scalar += work_of(instruction);
      sum.vector += work_of(instruction) * (is_shared ? 1 : costs_.vector_instruction) / lanes_;
      if (moved != nullptr) {
        add_access(*moved, movement_of(*moved, earlier), sum);
        earlier.push_back(moved);
      }
    }
  }

  /// The longest chain from a value of one iteration to the same value of the next.
  double carried_latency(const llvm::Loop& loop) const {
    constexpr unsigned most_chains = 8;
    const auto blocks = analysis_.flow.order().slice(analysis_.flow.position(loop.getHeader()),
                                                     loop.getNumBlocks());
    double longest = 0;
    for (const auto& [number, phi] : llvm::enumerate(loop.getHeader()->phis())) {
      if (number == most_chains)
        break;
      llvm::DenseMap<const llvm::Value*, double> waits{{&phi, 0}};
      for (const llvm::BasicBlock* block : blocks)
        for (const llvm::Instruction& step : *block)
          for (const llvm::Value* operand : step.operands())
            if (const auto found = waits.find(operand); found != waits.end() && &step != &phi) {
              const double wait = found->second + latency_of(step, costs_);
              waits[&step] = std::max(waits.lookup(&step), wait);
            }
      longest = std::max(longest, waits.lookup(phi.getIncomingValueForBlock(loop.getLoopLatch())));
    }
    return longest;
  }

  double idling_in(const llvm::Loop& loop) {
    if (!analysis_.shapes.diverges(&loop))
      return 1;
    llvm::SmallVector<llvm::BasicBlock*> exits;
    loop.getExitingBlocks(exits);
    double idling = 1;
    for (const llvm::BasicBlock* exit : exits) {
      if (ranges::is_range_test(*exit->getTerminator()))
        continue;
      const llvm::SCEV* const count = analysis_.evolution().getExitCount(&loop, exit);
      if (llvm::isa<llvm::SCEVCouldNotCompute>(count))
        return costs_.search_loop;
      if (llvm::SCEVExprContains(count, [&](const llvm::SCEV* part) {
            const auto* const leaf = llvm::dyn_cast<llvm::SCEVUnknown>(part);
            return leaf != nullptr && analysis_.shapes.of(leaf->getValue()).is_varying();
          }))
        idling = costs_.uneven_loop;
    }
    return idling;
  }

  void add_loop(const llvm::Loop& loop, estimate round, estimate& sum) {
    llvm::ScalarEvolution& evolution = analysis_.evolution();
    double rounds = evolution.getSmallConstantMaxTripCount(&loop);
    if (evolution.getSmallConstantTripCount(&loop) == 0)
      rounds = std::min(rounds > 0 ? rounds : costs_.iterations, costs_.iterations);
    const double idling = idling_in(loop);
    if (loop.isInnermost())
      round.latency = carried_latency(loop);
    const bool branches = llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
      return analysis_.shapes.diverges(block) && !loop.isLoopExiting(block);
    });
    sum.latency += rounds * (round.latency + (branches ? costs_.branch_latency : 0));
    sum.scalar += rounds * std::max(round.scalar, round.latency);
    sum.vector += rounds * idling * round.vector;
  }

  region_analysis& analysis_;
  const cost_table& costs_;
  const double lanes_;
  decltype(estimate::accesses) accesses_{};
};

} // namespace

estimate estimate_region(region_analysis& analysis, const instruction_set& processor) {
  return estimator(analysis, processor).run();
}

double latency_of(const llvm::Instruction& instruction, const cost_table& costs) {
  if (llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::FreezeInst>(instruction))
    return 0;
  if (llvm::isa<llvm::LoadInst>(instruction))
    return costs.load_latency;
  if (is_math_call(instruction))
    return costs.function_latency;
  if (instruction.isIntDivRem() || instruction.getOpcode() == llvm::Instruction::FDiv)
    return costs.division_latency;
  return instruction.getType()->isFloatingPointTy() ? costs.float_latency : costs.integer_latency;
}

bool is_math_call(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && find_math_function(*call->getCalledFunction());
}

} // namespace hcamp::compiler::cpu
