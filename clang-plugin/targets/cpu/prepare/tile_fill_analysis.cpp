#include "targets/cpu/prepare/tile_fill_analysis.h"

#include "lowering/barriers.h"
#include "lowering/tile_memory.h"
#include "targets/cpu/thread/precomputation.h"
#include "targets/cpu/thread/region_analysis.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <numeric>
#include <set>

namespace hcamp::compiler::cpu {
namespace {

using llvm::Instruction;
using llvm::Value;

/// Runs the arithmetic of one thread or one iteration.
constant_evaluator evaluator(std::optional<std::array<int, HCAMP_AXES>> thread,
                             const llvm::PHINode& counter, std::uint64_t count) {
  return constant_evaluator([=, &counter](Value& leaf) -> llvm::Constant* {
    const auto* const call = llvm::dyn_cast<llvm::CallInst>(&leaf);
    if (thread && call != nullptr && call->getCalledOperand()->getName() == primitive::thread)
      return llvm::ConstantInt::get(leaf.getType(), (*thread)[primitive::axis_of(*call)]);
    return &leaf == &counter ? llvm::ConstantInt::get(leaf.getType(), count) : nullptr;
  });
}

class fill_finder {
public:
  fill_finder(llvm::Function& body, const kernel_interface& interface)
      : body_(body), interface_(interface), flow_(body), shapes_(flow_, thread_sources(body)),
        variables_(tile_variables(*body.getParent())) {}

  llvm::SmallVector<tile_fill> find_all() const {
    llvm::SmallVector<tile_fill> fills;
    for (const llvm::Loop* loop : flow_.loops().getLoopsInPreorder())
      if (const std::optional<tile_fill> fill = as_fill(*loop))
        fills.push_back(*fill);
    return fills;
  }

private:
  static shape_map thread_sources(llvm::Function& body) {
    shape_map sources;
    for (const llvm::CallInst* call : primitive::calls_of(*body.getParent(), primitive::thread))
      sources[call] = shape::varying();
    for (const Instruction& instruction : llvm::instructions(body))
      if (llvm::isa<llvm::AllocaInst>(instruction))
        sources[&instruction] = shape::varying();
    return sources;
  }

  std::optional<tile_fill> as_fill(const llvm::Loop& loop) const {
    const auto phis = loop.getHeader()->phis();
    if (!loop.isInnermost() || !llvm::hasSingleElement(phis) ||
        loop.getExitingBlock() != loop.getLoopLatch() || !loop.getExitBlock()->phis().empty())
      return std::nullopt;
    llvm::PHINode& counter = *phis.begin();
    const unsigned columns = row_length(counter);
    if (columns == 0 || counter.getType()->getScalarSizeInBits() < 32 || !suits_any_thread(loop) ||
        find_divergence(body_, shapes_, {loop.getLoopPreheader()}) != divergence::none)
      return std::nullopt;
    const unsigned count = count_iterations(loop, counter);
    const auto loses_bits = [&](const Instruction* division) {
      return !llvm::isUIntN(division->getType()->getIntegerBitWidth(), count - 1);
    };
    if (count == 0 || count % columns != 0 || llvm::any_of(divisions_of(counter), loses_bits) ||
        !stores_are_apart(loop, counter, count))
      return std::nullopt;
    return tile_fill{&counter,
                     loop.getLoopPreheader(),
                     loop.getLoopLatch(),
                     loop.getExitBlock(),
                     count / columns,
                     columns};
  }

  /// Whether an iteration depends on its counter alone, and not on its thread or on another one.
  bool suits_any_thread(const llvm::Loop& loop) const {
    const auto is_own = [&](const Value* operand) {
      return loop.isLoopInvariant(operand) && !shapes_.of(operand).is_uniform();
    };
    for (const llvm::BasicBlock* block : loop.blocks())
      for (const Instruction& step : *block) {
        if (&step == &loop.getHeader()->front())
          continue;
        const auto* const call = llvm::dyn_cast<llvm::CallInst>(&step);
        if (llvm::any_of(step.operand_values(), is_own) || llvm::isa<llvm::AllocaInst>(step) ||
            (call != nullptr && call->getCalledOperand()->getName() == primitive::thread))
          return false;
        if ((step.mayReadOrWriteMemory() || step.mayHaveSideEffects()) &&
            !(is_plain_access(step) && (llvm::isa<llvm::StoreInst>(step) || reads_input(step))))
          return false;
      }
    return true;
  }

  bool reads_input(const Instruction& load) const {
    const Value* const address = llvm::getLoadStorePointerOperand(&load);
    return view_of(address) || llvm::getUnderlyingObject(address) == body_.getArg(argument_block);
  }

  /// Gives 0 unless the tile's counters take every value from 0 to some end once.
  unsigned count_iterations(const llvm::Loop& loop, const llvm::PHINode& counter) const {
    const auto* const test = llvm::cast<llvm::BranchInst>(loop.getLoopLatch()->getTerminator());
    const auto [width, height, depth] = interface_.tile;
    std::set<std::uint64_t> taken;
    for (int thread = 0; thread < width * height * depth; ++thread) {
      const std::array place = {thread % width, thread / width % height, thread / width / height};
      std::optional<std::uint64_t> count =
          evaluator(place, counter, 0)
              .number(counter.getIncomingValueForBlock(loop.getLoopPreheader()));
      for (bool goes_on = true; goes_on;) {
        if (!count || *count >= HCAMP_MAX_TILE_BYTES || !taken.insert(*count).second)
          return 0;
        constant_evaluator iteration = evaluator(std::nullopt, counter, *count);
        const std::optional<std::uint64_t> holds = iteration.number(test->getCondition());
        if (!holds)
          return 0;
        goes_on = loop.contains(test->getSuccessor(*holds != 0 ? 0 : 1));
        count = iteration.number(counter.getIncomingValueForBlock(loop.getLoopLatch()));
      }
    }
    return *taken.rbegin() + 1 == taken.size() ? taken.size() : 0;
  }

  /// Whether all stores go to tile memory, and no two iterations write the same byte.
  bool stores_are_apart(const llvm::Loop& loop, const llvm::PHINode& counter,
                        unsigned count) const {
    const llvm::DataLayout& layout = body_.getDataLayout();
    llvm::DenseMap<std::pair<const Value*, std::int64_t>, unsigned> writers;
    for (unsigned number = 0; number < count; ++number) {
      constant_evaluator iteration = evaluator(std::nullopt, counter, number);
      for (llvm::BasicBlock* block : loop.blocks())
        for (Instruction& store : llvm::make_filter_range(*block, llvm::IsaPred<llvm::StoreInst>)) {
          const Value* const address = iteration(llvm::getLoadStorePointerOperand(&store));
          std::int64_t offset = 0;
          const Value* const variable =
              address != nullptr ? llvm::GetPointerBaseWithConstantOffset(address, offset, layout)
                                 : nullptr;
          if (!llvm::is_contained(variables_, variable))
            return false;
          for (std::int64_t byte = 0; byte < access_bytes(store); ++byte)
            if (writers.try_emplace({variable, offset + byte}, number).first->second != number)
              return false;
        }
    }
    return true;
  }

  llvm::Function& body_;
  const kernel_interface& interface_;
  const control_flow flow_;
  const shape_analysis shapes_;
  const llvm::SmallVector<llvm::GlobalVariable*> variables_;
};

} // namespace

llvm::SmallVector<tile_fill> find_tile_fills(llvm::Function& body,
                                             const kernel_interface& interface) {
  return fill_finder(body, interface).find_all();
}

std::uint64_t divisor_in(const llvm::User* user, const Value& counter) {
  using namespace llvm::PatternMatch;
  std::uint64_t divisor = 0;
  const auto dividend = m_CombineOr(m_Specific(&counter), m_Trunc(m_Specific(&counter)));
  return match(user, m_CombineOr(m_UDiv(dividend, m_ConstantInt(divisor)),
                                 m_URem(dividend, m_ConstantInt(divisor)))) &&
                 divisor <= HCAMP_MAX_TILE_BYTES
             ? divisor
             : 0;
}

llvm::SmallVector<Instruction*> divisions_of(llvm::PHINode& counter) {
  llvm::SmallVector<Instruction*> divisions;
  for (Instruction& user : llvm::instructions(*counter.getFunction()))
    if (divisor_in(&user, counter) != 0)
      divisions.push_back(&user);
  return divisions;
}

unsigned row_length(llvm::PHINode& counter) {
  constexpr std::uint64_t shortest = 6;
  std::uint64_t length = 0;
  for (const Instruction* division : divisions_of(counter))
    length = std::gcd(length, divisor_in(division, counter));
  return length >= shortest ? length : 0;
}

} // namespace hcamp::compiler::cpu
