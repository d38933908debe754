/// \file
/// Recognises an index such as `i ^ d`, `i & ~d` or `2 * i - (i & (d - 1))`, as sorting networks
/// and FFTs have. From one aligned block of threads to the next it moves as a whole, so the
/// threads' distances from each other are the same in every block.
///
/// That holds for a function whose every bit follows from one bit of the thread's number, and for
/// sums and multiples of such functions.
#pragma once

#include "analysis/shape_analysis.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

namespace hcamp::compiler {

struct array_index {
  const llvm::Use* place = nullptr;
  std::uint64_t element_bytes = 0;
};

/// The address's only index that is not uniform, if there is just one.
array_index varying_index(const llvm::Value* address, const shape_analysis& shapes);

struct index_pattern {
  /// The address's one operand that differs between threads.
  const llvm::Use* place;
  llvm::Value* index; ///< The same, before it is extended.
  /// False if the access takes half of each element that `index` counts.
  bool moves_whole_elements = true;
  /// If set, `index` is this plus a uniform value, and this keeps an aligned block together.
  llvm::Value* in_block = nullptr;
  /// The linear values whose bits are used. A group must start at a multiple of its size in each.
  llvm::SmallSetVector<llvm::Value*, 2> counters = {};
  /// The divisions and remainders. Each needs a power of two, and no negative operand.
  llvm::SmallVector<llvm::Instruction*, 2> divisions = {};
  /// The `or`s of two varying values, which must have no bit in common.
  llvm::SmallVector<llvm::Instruction*, 1> unions = {};

  /// Whether threads swap places within a block, so that the pattern is its own inverse.
  bool is_exchange() const;
};

/// For a plain access to a word or a pair of words, if neighbouring threads are likely to be close.
std::optional<index_pattern> find_index_pattern(const llvm::Instruction& access,
                                                const shape_analysis& shapes);

/// The same, for an index that is yet to be used.
bool has_index_pattern(llvm::Value& index, const shape_analysis& shapes);

} // namespace hcamp::compiler
