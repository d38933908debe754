/// \file
/// Reads a project and its property sheets in MSBuild's order: properties and imports, then item
/// definitions, then items. It runs no target and no task.
#pragma once

#include "properties.h"

namespace hcamp::vs {

/// Stands for the folders of Visual Studio and the Windows SDK, whose part hcamp plays.
inline constexpr llvm::StringLiteral visual_studio_folder = "V:\\Visual Studio\\";

struct item {
  path file;
  value_table metadata;
};

/// Both tables are by the items' type, such as `ClCompile`.
struct evaluated_project {
  value_table properties;
  std::map<std::string, value_table, ignoring_case> definitions;
  std::map<std::string, std::vector<item>, ignoring_case> items;
};

/// The project cannot change the properties in `given`, which name its configuration.
evaluated_project evaluate(const path& file, const value_table& given);

} // namespace hcamp::vs
