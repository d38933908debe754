/// \file
/// Which projects a solution has, and in which configuration it builds each.
#pragma once

#include "files.h"

namespace hcamp::vs {

/// An empty part leaves the choice open.
struct configuration {
  std::string name;
  std::string platform;
};

struct solution_entry {
  path file;
  configuration wanted;
  bool is_built = true;
  std::vector<path> dependencies = {};
};

/// Reads a .sln or a .slnx. A .vcxproj counts as a solution of one project.
std::vector<solution_entry> read_solution(const path& file, const configuration& wanted);

/// The nearest .sln beside or above a project that names it, or else the project itself.
path solution_of(const path& project);

/// The best of a project's own configurations.
configuration configuration_of(const path& project, const configuration& wanted);

} // namespace hcamp::vs
