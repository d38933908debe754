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

#ifdef HCAMP_BENCHMARK_OPENCL
inline constexpr bool has_opencl_twins = true;
#else
inline constexpr bool has_opencl_twins = false;
#endif

#ifdef HCAMP_BENCHMARK_ISPC
inline constexpr bool has_ispc_twins = true;
#else
inline constexpr bool has_ispc_twins = false;
#endif

enum class peer_kind { openmp, pocl, ispc, cuda };

std::string name_of(peer_kind peer);

/// An accelerator, and how the workloads run on it.
struct target {
  std::string path;
  std::string description;
  scale sizes = scale::check;
  std::vector<peer_kind> peers{};
  int cuda_device = 0;

  bool is_timed() const { return sizes != scale::check; }
};

/// No paths selects simd, and cuda:0 if present. Throws for a path that names no accelerator.
std::vector<target> choose_targets(std::vector<std::string> paths, bool check_only);

} // namespace benchmark
