#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// a = b + factor * c: memory bandwidth and nothing else.
struct triad {
  explicit triad(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int count;
  float factor = 1.7f;
  std::vector<float> a, b, c;
};

void run_amp(triad& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(triad& workload, stopwatch& watch);
void run_opencl(triad& workload, stopwatch& watch);
void run_cuda(triad& workload, int device, stopwatch& watch);

} // namespace benchmark
