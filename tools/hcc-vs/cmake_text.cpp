#include "cmake_text.h"

#include <llvm/ADT/StringExtras.h>

namespace hcamp::vs {
namespace {

bool is_alphanumeric_or(char letter, llvm::StringRef others) {
  return llvm::isAlnum(letter) || others.contains(letter);
}

} // namespace

bool survives_cmake(llvm::StringRef text) {
  return llvm::all_of(text, [](char letter) {
    return !llvm::isASCII(letter) || is_alphanumeric_or(letter, " _-+./=,()");
  });
}

std::string cmake_argument(llvm::StringRef text) {
  if (!text.empty() && reduced_to(text, "-+./=,") == text)
    return text.str();
  std::string result = "\"";
  for (const char letter : text) {
    if (llvm::StringRef("\"\\$;").contains(letter))
      result += '\\';
    result += letter;
  }
  return result + '"';
}

std::string reduced_to(llvm::StringRef text, llvm::StringRef others) {
  std::string result = text.str();
  std::ranges::replace_if(
      result, [&](char letter) { return !is_alphanumeric_or(letter, others); }, '_');
  return result;
}

std::string cmake_paths::argument(const path& place, llvm::StringRef flag) {
  const path inner = place.lexically_relative(root_);
  if (inner.empty() || *inner.begin() == ".." || !survives_cmake(inner.string()))
    return cmake_argument(flag.str() + reachable(place).string());
  return '"' + flag.str() + (inner == "." ? "${root}" : "${root}/" + inner.string()) + '"';
}

path cmake_paths::reachable(const path& place) {
  if (survives_cmake(place.string()))
    return place;
  if (survives_cmake(place.filename().string()))
    return reachable(place.parent_path()) / place.filename();
  const auto [link, is_new] = links_.try_emplace(place);
  if (is_new) {
    link->second =
        output_ / "hcc-vs.files" /
        (std::to_string(links_.size()) + '-' + reduced_to(place.filename().string(), "."));
    create_directories(link->second.parent_path());
    remove(link->second);
    create_symlink(place, link->second);
  }
  return link->second;
}

} // namespace hcamp::vs
