/// \file
/// A file's tokens with the dialect's specifiers taken out, and where each of those stood.
#pragma once

#include "frontend/syntax/tokens.h"

#include <map>

namespace hcamp::compiler {

/// All that stood between two plain tokens.
struct specifier {
  enum meaning : unsigned {
    other = 0,
    amp = 1,
    cpu = 2,
    tile_static = 4,
    tuning_hint = 8,
    inferred = 16
  };

  unsigned meanings = 0;
  clang::SourceLocation location;
  clang::SourceRange restrict_clauses = {}; ///< Invalid if there were only attributes.
  bool is_of_typedef = false;               ///< It follows a name whose type has it.

  unsigned restrictions() const { return meanings & (amp | cpu); }
};

struct marked_tokens {
  token_list plain;
  std::map<std::size_t, specifier> specifiers; ///< By the token of `plain` that follows.
};

} // namespace hcamp::compiler
