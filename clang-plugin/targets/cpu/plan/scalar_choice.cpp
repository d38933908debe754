#include "targets/cpu/plan/scalar_choice.h"

#include "targets/cpu/memory/index_pattern.h"
#include "targets/cpu/memory/record_accesses.h"
#include "targets/cpu/plan/row_walks.h"

#include <llvm/IR/InstIterator.h>

#include <cmath>

namespace hcamp::compiler::cpu {
namespace {

/// The instructions of scalar code that each thread would repeat.
unsigned work_of_each_thread(const llvm::Function& region, const shape_analysis& shapes) {
  unsigned work = 0;
  for (const llvm::Instruction& instruction : llvm::instructions(region))
    if (!shapes.of(&instruction).is_uniform() && !instruction.isTerminator() &&
        !llvm::isa<llvm::GetElementPtrInst, llvm::CastInst>(instruction))
      work += work_of(instruction);
  return work;
}

/// Whether the region does little but move single elements of tile memory, as a tree's levels do.
bool mostly_scatters_in_tile(const llvm::Function& region, const shape_analysis& shapes) {
  constexpr unsigned gather_cost = 4, scatter_cost = 8;
  unsigned vector_cost = 0;
  for (const llvm::Instruction& instruction : llvm::instructions(region)) {
    const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction);
    if (address != nullptr && shapes.of(address).is_varying() && !may_be_global(address) &&
        !find_index_pattern(instruction, shapes))
      vector_cost += llvm::isa<llvm::LoadInst>(instruction) ? gather_cost : scatter_cost;
  }
  return vector_cost > std::max(work_of_each_thread(region, shapes), scatter_cost);
}

/// Whether the region does little but move the members of structures too long to shuffle.
bool mostly_moves_long_records(llvm::Function& region, const shape_analysis& shapes) {
  // A longer stride is rather that of a matrix's rows, which strips of columns serve better.
  constexpr std::int64_t longest_record = 256;
  constexpr unsigned access_cost = 2, fewest_accesses = 8;
  const unsigned accesses =
      llvm::count_if(llvm::instructions(region), [&](llvm::Instruction& access) {
        if (!is_plain_access(access))
          return false;
        const llvm::Value* const address = llvm::getLoadStorePointerOperand(&access);
        const std::int64_t stride = std::abs(shapes.of(address).stride);
        return view_of(address) && stride > most_record_fields * access_bytes(access) &&
               stride <= longest_record;
      });
  return accesses >= fewest_accesses &&
         accesses * access_cost > work_of_each_thread(region, shapes);
}

bool exchanges_in_loop(const llvm::Function& region, const region_analysis& analysis) {
  return llvm::any_of(llvm::instructions(region), [&](const llvm::Instruction& instruction) {
    const llvm::Loop* const loop = analysis.flow.loop_of(instruction.getParent());
    return llvm::isa<llvm::AtomicCmpXchgInst>(instruction) && loop != nullptr &&
           loop->isInnermost() && !analysis.shapes.of(instruction.getOperand(0)).is_linear();
  });
}

bool mostly_gathers_in_uneven_loops(const region_analysis& analysis) {
  // What these cost each thread, with idle lanes counted, in instructions of scalar code.
  constexpr unsigned gather_cost = 7, scatter_cost = 14;
  const shape_analysis& shapes = analysis.shapes;
  double all = 0;
  double gathering = 0;
  for (const llvm::Loop* loop : analysis.flow.loops().getLoopsInPreorder()) {
    if (!loop->isInnermost())
      continue;
    unsigned cost = 0;
    bool gains_from_neighbours = false;
    for (const llvm::BasicBlock* block : loop->blocks())
      for (const llvm::Instruction& instruction : *block)
        if (const llvm::Value* const address = accessed_address(instruction)) {
          if (shapes.of(address).is_varying())
            cost += llvm::isa<llvm::StoreInst>(instruction) ? scatter_cost : gather_cost;
          gains_from_neighbours |= view_of(address) && shares_lines(shapes.of(address));
        }
    const double weight = likely_runs(*loop) * instruction_count(*loop);
    all += weight;
    if (shapes.diverges(loop) && !gains_from_neighbours && cost > instruction_count(*loop))
      gathering += weight;
  }
  return 2 * gathering > all;
}

} // namespace

std::optional<llvm::StringRef> reason_to_stay_scalar(llvm::Function& region) {
  region_analysis analysis(region);
  if (exchanges_in_loop(region, analysis))
    return "side by side, threads would make each other repeat a compare-and-exchange";
  if (mostly_gathers_in_uneven_loops(analysis))
    return "its loop differs in length between threads, and is mostly gathers";
  if (mostly_scatters_along_rows(region, analysis))
    return "its loop mostly moves single elements along each thread's own row";
  if (!analysis.flow.loops().empty())
    return std::nullopt;
  if (mostly_scatters_in_tile(region, analysis.shapes))
    return "it is mostly gathers and scatters";
  if (mostly_moves_long_records(region, analysis.shapes))
    return "it mostly moves the members of long structures";
  return std::nullopt;
}

bool is_mostly_atomics(llvm::Function& body) {
  // Such an atomic takes as long as this many instructions that are spread over the lanes.
  constexpr double atomic_cost = 24, likely_iterations = 16;
  const control_flow flow(body);
  const shape_analysis shapes = analyse_lanes(body, flow);
  double balance = 0;
  for (const llvm::Instruction& instruction : llvm::instructions(body)) {
    const double weight =
        std::pow(likely_iterations, flow.loops().getLoopDepth(instruction.getParent()));
    if (llvm::isa<llvm::AtomicRMWInst>(instruction) &&
        !shapes.of(instruction.getOperand(0)).is_uniform())
      balance += weight * atomic_cost;
    else if (!shapes.of(&instruction).is_uniform() && !ranges::is_range_test(instruction))
      balance -= weight;
  }
  return balance > 0;
}

unsigned longest_scalar_row(llvm::Function& region) {
  constexpr unsigned cost_of_partial_row = 48, longest = 7;
  const control_flow flow(region);
  const unsigned work = work_of_each_thread(region, analyse_lanes(region, flow));
  return flow.loops().empty() ? std::min(longest, cost_of_partial_row / std::max(1U, work)) : 0;
}

} // namespace hcamp::compiler::cpu
