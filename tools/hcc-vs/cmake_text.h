/// \file
/// Turns a project's text into arguments that stay text through CMake, Ninja and the shell.
#pragma once

#include "files.h"

#include <map>

namespace hcamp::vs {

/// Whether quoting is enough. CMake passes some characters on unescaped, and splits at others.
bool survives_cmake(llvm::StringRef text);

/// One argument, in quotes if it needs them.
std::string cmake_argument(llvm::StringRef text);

/// The text with `_` for each character that is no letter, no digit and not in `others`.
std::string reduced_to(llvm::StringRef text, llvm::StringRef others);

/// Names files for a CMakeLists.txt. It reaches those whose paths would not survive through links.
class cmake_paths {
public:
  cmake_paths(path root, path output) : root_(std::move(root)), output_(std::move(output)) {}

  /// The value of the variable `root`, which the other paths start from.
  std::string root() { return cmake_argument(reachable(root_).string()); }
  /// The argument for a path, with `flag` before it.
  std::string argument(const path& place, llvm::StringRef flag = "");

private:
  path reachable(const path& place);

  path root_;
  path output_;
  std::map<path, path> links_;
};

} // namespace hcamp::vs
