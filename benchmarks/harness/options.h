#pragma once

#include "harness/target.h"

#include <string>
#include <vector>

namespace benchmark {

/// An empty list selects the default.
struct options {
  std::vector<std::string> accelerators, workloads;
  std::vector<scale> sizes;
  std::vector<side> peers;
  std::string chart; ///< A file to write, if not empty.
  bool only_calls = false;
  bool is_alone = false;
  bool check_only = false;
  bool markdown = false;
  bool help = false;
};

/// Throws std::invalid_argument for an unknown option or name, or a missing value.
options parse_options(int argc, char** argv);

std::string usage();

} // namespace benchmark
