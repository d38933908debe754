#pragma once

#include "harness/comparison.h"

#include <span>
#include <string_view>

namespace benchmark {

/// Each set of kernels has its own geometric mean.
enum class category { classic, further, overhead };

struct catalogue_entry {
  std::string_view name;
  category kind;
  comparison (*run)(const target&);
};

/// Every workload, in the order of the table.
std::span<const catalogue_entry> catalogue();

} // namespace benchmark
