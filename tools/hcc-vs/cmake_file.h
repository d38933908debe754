/// \file
/// Writes the CMakeLists.txt for a plan.
#pragma once

#include "plan.h"

namespace hcamp::vs {

/// How the file starts. hcc-vs replaces no CMakeLists.txt that starts otherwise.
inline constexpr llvm::StringLiteral signature = "# Written by hcc-vs";

struct cmake_job {
  path solution;
  path output;
  path compilers; ///< The folder that has hcc.
  std::vector<std::string> flags;
};

/// Gives the name of each project's product, for those that are built.
std::map<const planned_project*, std::string>
write_cmake_file(const std::list<planned_project>& plan, const cmake_job& job);

} // namespace hcamp::vs
