/// \file
/// The names that a class declares and inherits, as far as tokens show them.
#pragma once

#include "frontend/msvc/outline.h"

#include <map>

namespace hcamp::compiler::msvc {

struct member {
  /// `unknown` comes from a using-declaration, and `base` is the name of a base class itself.
  enum role_type : std::uint8_t { type, base, shared_value, instance_value, unknown };

  role_type role;
  declaration place;
};

/// What one of the names of a declaration is.
member::role_type role_of(const token_list& tokens, const declaration& entry, std::size_t name);

using member_table = llvm::DenseMap<const clang::IdentifierInfo*, member>;

member_table own_members(const token_list& tokens, const declaration& record);

class inherited_members {
public:
  inherited_members(const token_list& tokens, const outline& file) : tokens_(tokens), file_(file) {}

  /// What the bases that are templates give it, in each of their specialisations.
  member_table of(const declaration& record, bool counts_plain_bases = false);

private:
  const member_table& all_of(const declaration& record);

  const token_list& tokens_;
  const outline& file_;
  std::map<const declaration*, member_table> known_;
};

} // namespace hcamp::compiler::msvc
