#pragma once

#include "workloads/workload.h"

namespace benchmark {

struct alignas(16) body {
  float x, y, z, mass;
};

struct acceleration {
  float x, y, z;
};

/// The gravitational pull on every body from all the others.
struct n_body {
  static constexpr int tile_size = 256; ///< Divides the count.
  /// Added to every squared distance, so that a body's pull on itself is zero and not NaN.
  static constexpr float softening = 0.01f;

  explicit n_body(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int count;
  std::vector<body> bodies;
  std::vector<acceleration> accelerations;
};

void run_amp(n_body& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(n_body& workload, stopwatch& watch);
void run_opencl(n_body& workload, stopwatch& watch);
void run_ispc(n_body& workload, int gang, stopwatch& watch);
void run_cuda(n_body& workload, int device, stopwatch& watch);

} // namespace benchmark
