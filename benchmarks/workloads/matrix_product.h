#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// c = a * b, for square row-major matrices.
struct matrix_product {
  explicit matrix_product(int order);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int order;
  std::vector<float> a, b, c;
};

/// One dot product for each element, straight from memory.
struct naive_product : matrix_product {
  explicit naive_product(scale sizes);
};

/// Works in blocks, so that each value loaded is used many times.
struct tiled_product : matrix_product {
  static constexpr int tile_size = 16; ///< Divides the order.

  explicit tiled_product(scale sizes);
};

void run_amp(naive_product& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(naive_product& workload, stopwatch& watch);
void run_opencl(naive_product& workload, stopwatch& watch);
void run_ispc(naive_product& workload, int gang, stopwatch& watch);
void run_cuda(naive_product& workload, int device, stopwatch& watch);

void run_amp(tiled_product& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(tiled_product& workload, stopwatch& watch);
void run_opencl(tiled_product& workload, stopwatch& watch);
void run_ispc(tiled_product& workload, int gang, stopwatch& watch);
void run_cuda(tiled_product& workload, int device, stopwatch& watch);

} // namespace benchmark
