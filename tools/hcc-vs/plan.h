/// \file
/// Decides which of a solution's projects are built, and what each links.
#pragma once

#include "project.h"

#include <list>

namespace hcamp::vs {

struct planned_project : project {
  std::string obstacle = {}; ///< Why it is not built.
  bool is_faulty = false;    ///< The obstacle is bad input.
  /// With those that its static libraries need.
  std::vector<const planned_project*> linked_projects = {};
  std::vector<std::string> other_libraries = {};
};

/// The projects of the solution, and those outside it that they refer to.
std::list<planned_project> make_plan(const path& solution, const configuration& wanted,
                                     value_table given);

} // namespace hcamp::vs
