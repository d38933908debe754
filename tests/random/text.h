/// \file
/// Joins pieces of source text.
#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <utility>

namespace random_kernels {

struct piece {
  piece(const char* literal) : text(literal) {}
  piece(std::string words) : text(std::move(words)) {}
  piece(std::integral auto number) : text(std::to_string(number)) {}

  std::string text;
};

/// Takes a braced list because that is evaluated in order. With arguments or `+`, each compiler
/// would draw the pieces' random numbers in an order of its own.
inline std::string join(std::initializer_list<piece> pieces) {
  std::string joined;
  for (const piece& next : pieces)
    joined += next.text;
  return joined;
}

} // namespace random_kernels
