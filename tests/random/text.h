/// \file
/// Joins pieces of source text.
#pragma once

#include <concepts>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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

/// What `spell` makes of each item, with commas between.
template <class Item, class Spelling = std::identity>
std::string listed(const std::vector<Item>& items, Spelling spell = {}) {
  std::string text;
  for (const Item& item : items)
    text += join({text.empty() ? "" : ", ", spell(item)});
  return text;
}

/// Puts the arguments in place of $0 to $9.
inline std::string filled(std::string_view pattern, std::initializer_list<piece> arguments) {
  std::string text;
  for (std::size_t place = 0; place < pattern.size(); ++place)
    if (pattern[place] == '$')
      text += arguments.begin()[pattern[++place] - '0'].text;
    else
      text += pattern[place];
  return text;
}

} // namespace random_kernels
