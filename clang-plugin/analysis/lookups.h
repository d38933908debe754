/// \file
/// Guesses where a load's addresses lie, if they follow no stride. A target must test the guess.
#pragma once

#include <llvm/IR/Instructions.h>

#include <optional>

namespace hcamp::compiler {

struct lookup {
  std::uint64_t least_index = 0;
  /// How far it can reach from there, if the index or the variable tells.
  std::optional<std::uint64_t> most_bytes;
  /// The index comes from data or from a search, and may well be small.
  bool may_be_in_table = true;
  /// The index has been through no hash, so neighbouring threads may have neighbouring ones.
  bool may_follow_threads = true;
};

lookup classify_lookup(const llvm::LoadInst& load);

} // namespace hcamp::compiler
