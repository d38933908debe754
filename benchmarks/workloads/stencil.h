#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// Averages each cell with its four neighbours. Cells on the border keep their value.
struct stencil {
  explicit stencil(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int rows, columns;
  std::vector<float> input, output;
};

void run_amp(stencil& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(stencil& workload, stopwatch& watch);
void run_opencl(stencil& workload, stopwatch& watch);
void run_cuda(stencil& workload, int device, stopwatch& watch);

} // namespace benchmark
