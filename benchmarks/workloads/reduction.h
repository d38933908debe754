#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// The sum of many floats. Tiles add their values as a tree, in passes until one value is left.
struct reduction {
  static constexpr int tile_size = 256;

  static int tiles_for(int elements) { return (elements + tile_size - 1) / tile_size; }

  explicit reduction(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int count;
  std::vector<float> values;
  float sum = 0;
};

void run_amp(reduction& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(reduction& workload, stopwatch& watch);
void run_opencl(reduction& workload, stopwatch& watch);
void run_cuda(reduction& workload, int device, stopwatch& watch);

} // namespace benchmark
