#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// Batcher's sorting network. Each step orders the pairs of keys that lie one distance apart; the
/// steps whose pairs fit in a tile share a launch.
struct bitonic_sort {
  static constexpr int tile_size = 512;

  explicit bitonic_sort(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int count; ///< A power of two, and at least a tile.
  std::vector<int> keys, sorted;
};

void run_amp(bitonic_sort& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(bitonic_sort& workload, stopwatch& watch);
void run_opencl(bitonic_sort& workload, stopwatch& watch);
void run_cuda(bitonic_sort& workload, int device, stopwatch& watch);

} // namespace benchmark
