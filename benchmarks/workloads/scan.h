#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// Running sums of integers. Tiles scan their part, their totals are scanned in turn, and each
/// tile then adds the total of those before it.
struct scan {
  static constexpr int tile_size = 256;

  static int tiles_for(int elements) { return (elements + tile_size - 1) / tile_size; }

  explicit scan(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int count;
  std::vector<int> values, sums;
};

void run_amp(scan& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(scan& workload, stopwatch& watch);
void run_opencl(scan& workload, stopwatch& watch);
void run_cuda(scan& workload, int device, stopwatch& watch);

} // namespace benchmark
