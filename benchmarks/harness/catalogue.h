#pragma once

#include "harness/comparison.h"

#include <span>
#include <string_view>

namespace benchmark {

/// Only kernels count towards the geometric mean.
enum class category { kernel, overhead };

struct catalogue_entry {
  std::string_view name;
  category kind;
  comparison (*run)(const target&);
};

/// Every workload, in the order of the table.
std::span<const catalogue_entry> catalogue();

} // namespace benchmark
