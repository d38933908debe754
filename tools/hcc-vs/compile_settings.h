/// \file
/// What the settings of Visual C++'s compiler mean to hcc.
#pragma once

#include "evaluation.h"

#include <set>

namespace hcamp::vs {

struct compile_settings {
  bool is_c = false;
  std::vector<std::string> options; ///< From a fixed set, so never a project's own text.
  std::vector<std::string> definitions;
  std::vector<path> include_folders;
  std::vector<std::string> forced_headers; ///< Paths, or names to search for.

  bool operator==(const compile_settings&) const = default;
};

/// Adds to `warnings` what it cannot follow.
compile_settings settings_of(const item& source, const evaluated_project& project,
                             std::set<std::string>& warnings);

} // namespace hcamp::vs
