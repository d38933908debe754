#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// A separable filter: along the rows, then along the columns. The border's pixels repeat beyond
/// it, and the radius is known only at run time.
struct convolution {
  explicit convolution(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int rows, columns;
  int radius = 8;
  std::vector<float> weights, input, output;
};

void run_amp(convolution& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(convolution& workload, stopwatch& watch);
void run_opencl(convolution& workload, stopwatch& watch);
void run_cuda(convolution& workload, int device, stopwatch& watch);

} // namespace benchmark
