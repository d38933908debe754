/// \file
/// Finds one thread's accesses to neighbouring scalars, such as the members of a structure, that
/// can take place as one.
#pragma once

#include "analysis/accesses.h"

#include <map>

namespace hcamp::compiler {

inline constexpr std::int64_t most_record_fields = 8;

/// Loads that may all move up to the earliest, or stores without gaps that may all move down to the
/// latest. They have one size, and do not lie side by side with the next thread's.
struct record {
  std::int64_t span() const { return fields.rbegin()->first - fields.begin()->first + 1; }

  llvm::Instruction* earliest;
  llvm::Instruction* latest;
  /// By their distance from the earliest, in fields.
  std::map<std::int64_t, llvm::Instruction*> fields;
};

/// Whether the caller knows that two accesses may change places.
using independence = llvm::function_ref<bool(const llvm::Instruction&, const llvm::Instruction&)>;

/// `opcode` is that of loads or of stores. One kind must have moved before the other is looked for.
std::vector<record> find_records(access_analysis& analysis, unsigned opcode,
                                 independence are_apart);

/// The store just before it that the load reads back, if that could be part of a record. Or null.
llvm::StoreInst* store_read_by(llvm::LoadInst& load, access_analysis& analysis,
                               independence are_apart);

} // namespace hcamp::compiler
