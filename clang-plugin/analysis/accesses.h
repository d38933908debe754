/// \file
/// What every target needs to know of a kernel's memory accesses: which data each one reaches, and
/// how its address moves from thread to thread and from iteration to iteration. Where it has no
/// stride, ask pieces.h or lookups.h; for its range, ask kernel_ranges.h.
///
/// Expects: a normalised function whose first parameter is the argument block. Its control flow
/// does not change while the analysis lives.
#pragma once

#include "analysis/index_pattern.h"
#include "analysis/loop_analysis.h"
#include "analysis/pieces.h"

namespace hcamp::compiler {

/// Whether the address may lie in the program's data, and not in the kernel's own memory.
bool may_be_global(const llvm::Value* address);

/// If the address is derived from one captured view or pointer: where the argument block holds it.
std::optional<std::int64_t> view_of(const llvm::Value* address);

/// Null unless the instruction is a load, a store or an atomic update.
const llvm::Value* accessed_address(const llvm::Instruction& instruction);

inline bool is_plain_access(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) && !instruction.isAtomic() &&
         !instruction.isVolatile();
}

/// Whether it is a number of 32 or 64 bits, which any vector unit can mask and permute.
inline bool is_word(const llvm::Type* type) {
  return type->isFloatTy() || type->isDoubleTy() || type->isIntegerTy(32) || type->isIntegerTy(64);
}

std::int64_t access_bytes(const llvm::Instruction& access);

struct access {
  bool is_plain() const { return is_plain_access(*instruction); }
  bool writes() const { return !llvm::isa<llvm::LoadInst>(instruction); }

  llvm::Instruction* instruction;
  llvm::Value* address;
  std::int64_t bytes;
  bool is_global;
  std::optional<std::int64_t> view;
  /// How the address differs between neighbours along x.
  shape along_row;
  const llvm::Loop* loop; ///< The innermost around it, or null.
  /// How far the address moves in each iteration of that loop, if no index wraps. May be null.
  const llvm::SCEV* likely_step;
  /// Empty unless the address is clamped, wrapped or mirrored along x.
  llvm::SmallVector<address_piece, 0> pieces;
  std::optional<index_pattern> pattern;
};

class access_analysis {
public:
  /// For each direction in which a target may look for neighbours, x first: how the thread's
  /// position differs between them.
  access_analysis(llvm::Function& code, std::vector<shape_map> axes);

  llvm::ArrayRef<access> accesses() const { return accesses_; }
  /// Without those of its inner loops.
  llvm::SmallVector<const access*> accesses_in(const llvm::Loop& loop) const;
  /// Null for any other instruction.
  const access* find(const llvm::Instruction& instruction) const;
  const shape_analysis& shapes_along(unsigned axis) const;

  shape address_shape(const llvm::Instruction& access) const {
    return shapes.of(accessed_address(access));
  }
  /// Whether the words of an access such as `a(x, y)` are scattered along x, but adjacent along y.
  bool is_transposed(const access& each) const;
  /// How many bytes the second address lies above the first, if that is a constant.
  std::optional<std::int64_t> distance(llvm::Instruction& from, llvm::Instruction& to);
  /// As access::likely_step, but only if it is certain.
  const llvm::SCEV* step_in_loop(llvm::Instruction& access);
  bool is_uniform(const llvm::SCEV* value) const;
  static std::optional<std::int64_t> constant(const llvm::SCEV* value);

  const llvm::LoopInfo& loops() const { return flow.loops(); }
  llvm::ScalarEvolution& evolution() { return scalars_.evolution(); }
  llvm::AAResults& aliases() { return scalars_.aliases(); }
  auto dependences_in(llvm::Loop& loop) { return scalars_.dependences_in(loop); }

  llvm::Function& function;
  control_flow flow;
  const shape_analysis shapes; ///< Along x.

private:
  const llvm::SCEV* address_of(const llvm::Instruction& access);

  scalar_analysis scalars_;
  std::vector<shape_map> axes_;
  mutable std::vector<std::optional<shape_analysis>> shapes_of_axes_;
  std::vector<access> accesses_;
  llvm::DenseMap<const llvm::Instruction*, unsigned> numbers_;
};

} // namespace hcamp::compiler
