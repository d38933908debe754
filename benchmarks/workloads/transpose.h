#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// Transposes a row-major matrix tile by tile, so that both reads and writes are contiguous.
struct transpose {
  static constexpr int tile_size = 16; ///< Divides the rows and the columns.

  explicit transpose(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int rows, columns; ///< Of the input.
  std::vector<float> input, output;
};

void run_amp(transpose& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(transpose& workload, stopwatch& watch);
void run_opencl(transpose& workload, stopwatch& watch);
void run_cuda(transpose& workload, int device, stopwatch& watch);

} // namespace benchmark
