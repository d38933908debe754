#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// y = A * x, for a square matrix in compressed rows of uneven length. A thread takes one row.
struct sparse_product {
  explicit sparse_product(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int rows;
  std::vector<int> row_starts, columns;
  std::vector<float> entries, x, y;
};

void run_amp(sparse_product& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(sparse_product& workload, stopwatch& watch);
void run_opencl(sparse_product& workload, stopwatch& watch);
void run_cuda(sparse_product& workload, int device, stopwatch& watch);

} // namespace benchmark
