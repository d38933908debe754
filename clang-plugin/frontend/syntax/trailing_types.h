/// \file
/// Gives a trailing return type the restriction of its function. Clang parses it before there is a
/// function, and would let each pass choose its own overloads in a `decltype`.
#pragma once

#include "frontend/syntax/tokens.h"

#include <clang/Sema/SemaCUDA.h>

namespace hcamp::compiler {

class trailing_types {
public:
  /// Takes rewritten tokens, in which such a function's attributes stand before its `auto`.
  void find_in(const token_list& tokens) {
    constexpr std::size_t attribute_length = 6;
    const auto has_side = [&](std::size_t end, llvm::StringRef side) {
      return end >= attribute_length &&
             tokens[end - attribute_length].is(clang::tok::kw___attribute) &&
             is_name(tokens[end - 3], side);
    };
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens[at].isNot(clang::tok::kw_auto))
        continue;
      if (has_side(at, "host"))
        note(tokens, at, target::Host);
      else if (has_side(at, "device") && !has_side(at - attribute_length, "host"))
        note(tokens, at, target::Device);
    }
  }

  /// Call on each token.
  void follow_parser(const clang::Token& token, clang::SemaCUDA& sides) const {
    if (const auto change = changes_.find(token.getLocation()); change != changes_.end())
      sides.CurCUDATargetCtx.Target = change->second;
  }

private:
  using target = clang::CUDAFunctionTarget;

  void note(const token_list& tokens, std::size_t at, target side) {
    namespace tok = clang::tok;
    for (; at < tokens.size(); ++at) {
      if (tokens[at].isOneOf(tok::l_brace, tok::semi, tok::eof)) {
        changes_[tokens[at].getLocation()] = target::HostDevice;
        return;
      }
      if (tokens[at].is(tok::arrow))
        changes_[tokens[at].getLocation()] = side;
      else if (is_opener(tokens[at]))
        at = closer_of(tokens, at);
    }
  }

  llvm::DenseMap<clang::SourceLocation, target> changes_;
};

} // namespace hcamp::compiler
