/// \file
/// What the user's source says at a place in the IR: its line, its callers and its data's name.
///
/// Expects: unoptimised IR with full debug information. The answers hold for any copy of it.
#pragma once

#include "ir/users_code.h"

#include <map>

namespace hcamp::compiler::checker {

/// Tells apart the things that are named at one line and column.
enum class role : std::uint8_t { read, written, indexed, divisor };

class source_map {
public:
  explicit source_map(const llvm::Module& module);

  bool is_users(const llvm::DIScope* scope) const { return users_.contains(scope); }
  const llvm::DILocation* users_place(const llvm::DILocation* place) const {
    return users_.place_of(place);
  }
  /// "file:line"
  std::string line_of(const llvm::DILocation* place) const;
  /// A line for each of the user's functions, innermost first.
  std::string calls_to(const llvm::DILocation* place) const;
  /// As in "settings.weights". Empty if it is unknown.
  std::string name_at(const llvm::DILocation* place, role use) const;

private:
  using key = std::tuple<llvm::StringRef, unsigned, unsigned, role>;

  static key key_of(const llvm::DILocation& place, role use);
  void note_names(const llvm::Instruction& instruction);

  users_code users_;
  std::map<key, std::string> names_;
};

} // namespace hcamp::compiler::checker
