#pragma once

#include <span>
#include <string>
#include <vector>

namespace benchmark {

struct options {
  std::vector<std::string> accelerators; ///< Device paths; empty selects the default ones.
  std::vector<std::string> workloads;    ///< Names from the catalogue; empty selects all.
  std::string chart;                     ///< A file to write, if not empty.
  bool is_alone = false;
  bool check_only = false;
  bool help = false;
};

/// Throws std::invalid_argument for an unknown option or workload, or a missing value.
options parse_options(std::span<char* const> arguments);

std::string usage();

} // namespace benchmark
