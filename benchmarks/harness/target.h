#pragma once

#include "workloads/workload.h"

#include <string>
#include <vector>

namespace benchmark {

#ifdef HCAMP_BENCHMARK_CUDA
inline constexpr bool has_cuda_twins = true;
#else
inline constexpr bool has_cuda_twins = false;
#endif

enum class peer_kind { none, openmp, cuda };

/// An accelerator, and how the workloads run on it.
struct target {
  std::string path;
  std::string description;
  scale sizes = scale::check;
  peer_kind peer = peer_kind::none;
  int cuda_device = 0;

  bool is_timed() const { return sizes != scale::check; }
};

/// No paths selects simd, and cuda:0 if present. Throws for a path that names no accelerator.
std::vector<target> choose_targets(std::vector<std::string> paths, bool check_only);

} // namespace benchmark
