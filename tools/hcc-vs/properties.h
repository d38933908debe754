/// \file
/// MSBuild's properties, and the text that refers to them as `$(Name)`.
///
/// Values stay escaped, with `%3B` for a `;` that separates nothing, until `plain` reads them.
#pragma once

#include "files.h"

#include <map>

namespace hcamp::vs {

struct ignoring_case {
  bool operator()(llvm::StringRef a, llvm::StringRef b) const {
    return a.compare_insensitive(b) < 0;
  }
};

class value_table : public std::map<std::string, std::string, ignoring_case> {
public:
  using map::map;

  /// The plain value, which is empty if there is none.
  std::string text(const std::string& name) const;
  /// The plain entries between semicolons, less the empty ones.
  std::vector<std::string> list(const std::string& name) const;
  bool is(const std::string& name, llvm::StringRef value) const {
    return value.equals_insensitive(text(name));
  }
};

std::string escaped(llvm::StringRef text);

/// Throws `unsupported` if the value came from a function that `expand` does not know.
std::string plain(llvm::StringRef value);

/// The entries between semicolons, still escaped.
std::vector<llvm::StringRef> entries_of(llvm::StringRef value);

/// Replaces each `$(...)`, and each `%(...)` if there is metadata. An unknown name gives nothing.
std::string expand(llvm::StringRef text, const value_table& properties,
                   const value_table* metadata = nullptr);

/// The length of the quoted text or the parentheses that `text` starts with.
std::size_t length_of_group(llvm::StringRef text);

} // namespace hcamp::vs
