#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// For each pixel's c, how many steps of z = z * z + c it takes from 0 until |z| exceeds 2.
/// Neighbouring threads leave the loop at different times.
struct mandelbrot {
  static constexpr int max_iterations = 256;
  static constexpr float left = -2.0f;
  static constexpr float top = -1.5f;

  explicit mandelbrot(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int side;
  float pixel_size;
  std::vector<int> iterations;
};

void run_amp(mandelbrot& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(mandelbrot& workload, stopwatch& watch);
void run_opencl(mandelbrot& workload, stopwatch& watch);
void run_ispc(mandelbrot& workload, int gang, stopwatch& watch);
void run_cuda(mandelbrot& workload, int device, stopwatch& watch);

} // namespace benchmark
