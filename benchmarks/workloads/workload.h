/// \file
/// What the workloads of this folder have in common.
///
/// A workload is a struct that holds inputs and outputs in host memory, and has:
///  - a constructor from `scale`, which makes the inputs;
///  - `size_text()`, for the table;
///  - `poison_outputs()`, after which `verify()` fails until a side has computed the result;
///  - `verify()`, which throws if the outputs differ from an independent reference.
///
/// Its header also declares the sides that it has: `run_amp`, `run_openmp`, `run_opencl`,
/// `run_ispc` and `run_cuda`, defined in the folders of those names. Each hands its launch to the
/// stopwatch, and leaves its result in the outputs. hcc and nvcc read these headers too, so they
/// keep to C++11.

#pragma once

#include "harness/stopwatch.h"

#include <string>
#include <vector>

namespace benchmark {

/// ISPC's twins are built for this many gang sizes.
constexpr int ispc_gangs = 3;

/// `check` sizes are small, and as ragged as the workload's tiles allow.
enum class scale { check, cpu, gpu };

inline int size_for(scale sizes, int check, int cpu, int gpu) {
  return sizes == scale::check ? check : sizes == scale::cpu ? cpu : gpu;
}

} // namespace benchmark
