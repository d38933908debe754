#pragma once

#include "workloads/workload.h"

namespace benchmark {

struct sphere {
  float x, y, z, radius;
  float red, green, blue, shine;
};

struct pixel_colour {
  float red, green, blue;
};

/// Spheres with shadows and reflections. ray_tracing.h has what is done for each pixel.
struct ray_tracer {
  explicit ray_tracer(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int side;
  std::vector<sphere> spheres;
  std::vector<pixel_colour> image;
};

void run_amp(ray_tracer& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(ray_tracer& workload, stopwatch& watch);
void run_opencl(ray_tracer& workload, stopwatch& watch);
void run_cuda(ray_tracer& workload, int device, stopwatch& watch);

} // namespace benchmark
