/// \file
/// Tells any pass which data an address comes from, which values an integer can have, and whether
/// an access stays within its data.
///
/// Expects: a flat kernel, or a part of one, whose first parameter is the argument block. It must
/// not change while this is in use. Answers are cached, so build one for all questions.
#pragma once

#include "analysis/origins.h"

#include <llvm/IR/ConstantRange.h>

#include <set>

namespace hcamp::compiler::ranges {

class step_list;
class value_ranges;

/// How an access can be kept within the memory that its address was derived from.
enum class safety : std::uint8_t { certain, proven_at_launch, tested };

class kernel_ranges {
public:
  /// If the thread's position is no primitive any more, `first_position` is the first of six
  /// parameters: the thread on each axis, and then the tile.
  kernel_ranges(llvm::Function& body, const kernel_interface& interface,
                std::optional<unsigned> first_position = std::nullopt);
  ~kernel_ranges();

  const origins& pointers() const { return origins_; }
  /// Holds in any launch, for each thread that gets to the place. For up to 64 bits.
  llvm::ConstantRange of_integer(llvm::Value* value, const llvm::BasicBlock* place);
  /// Unless `trusts_launch` is set, nothing is left for a launch to prove.
  safety judge(llvm::Value* address, llvm::Value* bytes, const llvm::BasicBlock* place,
               bool trusts_launch = true);
  /// What a launch must prove for all the accesses that have been judged.
  range_proof proof() const;

private:
  bool stays_in_each_iteration(llvm::Value* address, llvm::Value* bytes, unsigned source,
                               const llvm::BasicBlock* place);

  llvm::Function& body_;
  std::optional<unsigned> first_position_;
  origins origins_;
  std::unique_ptr<step_list> steps_;
  std::unique_ptr<value_ranges> values_;
  std::unique_ptr<value_ranges> unrolled_values_; ///< Made when it is first needed.
  std::vector<hcamp_range_claim> claims_;
  std::set<std::array<std::uint32_t, 3>> made_;
};

} // namespace hcamp::compiler::ranges
