/// \file
/// Turns a kernel's arithmetic into steps that bound its results.
///
/// It follows the threads' positions, captured integers, loop counters and the tests on the way to
/// a place. Whatever the kernel loads from its data could be anything.
///
/// Expects: a flat kernel that reads its argument block, and does not change meanwhile.
#pragma once

#include "analysis/facts.h"
#include "analysis/origins.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Operator.h>

#include <map>

namespace hcamp::compiler::ranges {

class value_ranges {
public:
  /// `unrolls` gives tighter bounds in short loops, in many more steps.
  value_ranges(llvm::Function& body, const origins& pointers, step_list& steps,
               std::optional<unsigned> first_position, bool unrolls);

  step of_integer(llvm::Value* value, const llvm::BasicBlock* place);
  /// Its distance from the start of the memory, where it was derived from that.
  step of_pointer(llvm::Value* pointer, unsigned memory, const llvm::BasicBlock* place);
  /// Empty if no thread gets there.
  step arrival_at(const llvm::BasicBlock* place) { return possibility(facts_.in(place)); }

private:
  static unsigned bits_of(const llvm::Value* value) {
    return value->getType()->isPointerTy() ? 64 : value->getType()->getIntegerBitWidth();
  }

  step of(llvm::Value* value, const fact* known);
  step of_result(llvm::Value* value, const fact* known);
  step of_address(const llvm::GEPOperator& address, step base, const fact* known);
  step of_arithmetic(llvm::Instruction& instruction, const fact* known);
  step of_call(llvm::CallInst& call, const fact* known);
  step of_phi(llvm::PHINode& phi, const fact* known);
  /// Joins what `arm` gives where the condition is true, and where it is false.
  step of_choice(llvm::Instruction& choice, llvm::Value* condition, const fact* known,
                 llvm::function_ref<step(bool, const fact*)> arm);
  step over_edges(llvm::PHINode& phi, const fact* known, const llvm::BasicBlock* start,
                  llvm::function_ref<bool(const llvm::BasicBlock*)> counts);

  // In tested_ranges.cpp.
  step narrowed_by_all(llvm::Value* value, step range, const fact* known);
  step of_difference(llvm::Instruction& difference, const fact* known);
  step with_tested_parts(llvm::Instruction& sum, step range, const fact* known);
  step narrowed(llvm::Value* value, step range, const fact& known, const fact* all);
  step through(llvm::Value* value, llvm::Value* sum, step range, const fact* known);
  step possibility(const fact* known, const fact* given = nullptr);

  // In loop_ranges.cpp.
  step of_counter(llvm::PHINode& phi, const llvm::Loop& loop);
  step on_entry(llvm::PHINode& phi, const llvm::Loop& loop);
  step after_iteration(llvm::PHINode& phi, const llvm::Loop& loop, const fact* supposed);
  std::optional<step> by_bracket(llvm::PHINode& phi, const llvm::Loop& loop);
  step by_tests(llvm::PHINode& phi, const llvm::Loop& loop);
  std::optional<step> by_iterations(llvm::PHINode& phi, const llvm::Loop& loop, bool is_tested);
  std::optional<step> iterations_of(llvm::PHINode& counter, const llvm::Loop& loop);
  std::optional<step> increment_of(llvm::PHINode& phi, const llvm::Loop& loop);

  // In short_loop_ranges.cpp.
  std::optional<step> in_each_iteration(llvm::Instruction& value, const fact* known);
  const std::vector<const fact*>& iterations_after(const fact* given, const llvm::Loop& loop);

  using key = std::tuple<const llvm::Value*, const fact*, unsigned>;

  llvm::Function& body_;
  const origins& origins_;
  step_list& steps_;
  std::optional<unsigned> first_position_; ///< As kernel_ranges takes it.
  bool unrolls_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  fact_tree facts_;
  unsigned memory_ = origins::unchecked; ///< The one that pointers are followed into.
  llvm::DenseMap<key, step> known_;
  llvm::DenseMap<key, step> counters_;
  llvm::DenseMap<const fact*, step> possibilities_;
  std::map<std::pair<const fact*, const llvm::Loop*>, std::vector<const fact*>> iterations_;
  unsigned depth_ = 0;
  unsigned choices_ = 0;
};

} // namespace hcamp::compiler::ranges
