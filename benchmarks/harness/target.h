#pragma once

#include "harness/limits.h"
#include "workloads/workload.h"

#include <string>
#include <vector>

namespace benchmark {

/// `unchecked` is hcamp with -fno-range-checks.
enum class side { hcamp, openmp, pocl, intel, ispc, cuda, unchecked };

std::string name_of(side who);
std::string name_of(scale size);

/// An accelerator, and how the workloads run on it.
struct target {
  std::string path;
  std::string description;
  std::vector<scale> sizes{};
  std::vector<scale> call_sizes{};
  std::vector<side> peers{};
  bool is_timed = true;
  int cuda_device = 0;
  std::optional<gpu_limits> limits{}; ///< Of a GPU on which workloads are timed.
};

struct options;

/// Throws for a path that names no accelerator.
std::vector<target> choose_targets(const options& chosen);

} // namespace benchmark
