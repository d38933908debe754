/// \file
/// Tells from tokens alone where the declarations of a namespace or a class are, and what they
/// name. A position of 0 means that there is no such token.
#pragma once

#include "frontend/syntax/tokens.h"

#include <llvm/ADT/DenseMap.h>

namespace hcamp::compiler::msvc {

struct declaration {
  enum kind_type : std::uint8_t { block, record, enumeration, alias, function, variable, other };

  bool contains(std::size_t at) const { return begin <= at && at < end; }

  kind_type kind = other; ///< A block is a namespace or an `extern "C" { }`.
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t start = 0;      ///< After any `template <...>`.
  std::size_t name = 0;       ///< The first of `names`, or the keyword `operator`.
  std::size_t qualifier = 0;  ///< The `A` of `A<T>::name`.
  std::size_t parameters = 0; ///< A function's `(`.
  std::size_t bases = 0;      ///< The `:` before base classes or member initialisers.
  std::size_t body = 0;       ///< The `{`.
  llvm::SmallVector<std::size_t, 1> names = {};
  bool is_template = false;
  bool is_static = false;
  bool is_constant = false;
  bool is_friend = false;
  bool is_private = false;
  std::size_t parent = 0; ///< In an outline, the number of the block around it.
};

/// The declaration that starts at `begin`.
declaration read_declaration(const token_list& tokens, std::size_t begin);

/// What a block or a class holds.
std::vector<declaration> members_of(const token_list& tokens, const declaration& scope);

/// The enumerators that an enumeration adds to the scope around it.
std::vector<std::size_t> enumerators_of(const token_list& tokens, const declaration& enumeration);

/// Whether the name at `at` follows a type, as far as two tokens show. `a * b` counts.
bool follows_type(const token_list& tokens, std::size_t at);

/// All that a file declares outside classes and functions.
class outline {
public:
  outline(const token_list& tokens, const clang::SourceManager& sources);

  bool is_users(const declaration& entry) const;
  /// The innermost that holds a token.
  const declaration& entry_at(std::size_t at) const;
  /// The blocks around it, from the outermost on, as numbers in `entries`.
  std::vector<std::size_t> blocks_around(const declaration& entry) const;
  bool is_global(const declaration& entry) const;

  /// In order, the declarations of the name at `at`, in any namespace.
  llvm::ArrayRef<const declaration*> declarations_of(std::size_t at) const;
  /// Those that are class templates, and that the name can reach from its place.
  std::vector<const declaration*> class_templates_named(std::size_t at) const;

  /// In order. The first stands for the file.
  std::vector<declaration> entries;
  /// The program's own, less the blocks.
  std::vector<const declaration*> users;

private:
  void add_members(std::size_t block);
  bool is_reachable(const declaration& entry, std::size_t use) const;

  const token_list& tokens_;
  const clang::SourceManager& sources_;
  llvm::DenseMap<const clang::IdentifierInfo*, llvm::SmallVector<const declaration*, 1>> by_name_;
  std::vector<std::size_t> usings_; ///< The program's keywords `using`.
};

} // namespace hcamp::compiler::msvc
