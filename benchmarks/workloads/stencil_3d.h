#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// One step of heat flow in a cube of doubles, with seven points. The faces keep their value.
struct stencil_3d {
  explicit stencil_3d(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int side;
  std::vector<double> input, output;
};

void run_amp(stencil_3d& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(stencil_3d& workload, stopwatch& watch);
void run_opencl(stencil_3d& workload, stopwatch& watch);
void run_cuda(stencil_3d& workload, int device, stopwatch& watch);

} // namespace benchmark
