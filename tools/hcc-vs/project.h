/// \file
/// What one project builds, from which files, and with which libraries.
#pragma once

#include "compile_settings.h"
#include "solution.h"

namespace hcamp::vs {

enum class product : std::uint8_t { program, static_library, shared_library };

/// Sources with the same settings.
struct source_group {
  compile_settings settings;
  std::vector<path> files;
};

struct project {
  path file;
  configuration chosen;
  product kind = product::program;
  std::string output_name = {};
  std::vector<source_group> groups = {};       ///< In the order of the link.
  std::vector<path> references = {};           ///< The projects that it links.
  std::vector<std::string> libraries = {};     ///< Without folder or `.lib`, less those of Windows.
  std::vector<std::string> library_names = {}; ///< By which other projects may link it.
  std::set<std::string> warnings = {};
};

/// Fills in a project of which only `file` is known. If that throws, `kind` and `library_names`
/// say as much as could be read, so that the projects that need it can be found.
void read_project(project& result, const configuration& wanted, value_table given);

} // namespace hcamp::vs
