#include "workloads/ray_tracer.h"

#include "workloads/ray_tracing.h"

namespace benchmark {
namespace {

void render(const sphere* spheres, int count, pixel_colour* image, int side) {
#pragma omp parallel for schedule(dynamic)
  for (int row = 0; row < side; ++row)
    for (int column = 0; column < side; ++column)
      image[row * side + column] = trace_pixel<float>(spheres, count, row, column, side);
}

} // namespace

void run_openmp(ray_tracer& workload, stopwatch& watch) {
  watch.measure([&] {
    render(workload.spheres.data(), static_cast<int>(workload.spheres.size()),
           workload.image.data(), workload.side);
  });
}

} // namespace benchmark
