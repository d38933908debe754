#include "workloads/mandelbrot.h"

namespace benchmark {
namespace {

void count_iterations(int* iterations, int side, float pixel_size) {
  // Rows through the set take far longer than the others.
#pragma omp parallel for schedule(dynamic)
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const float cx = mandelbrot::left + column * pixel_size;
      const float cy = mandelbrot::top + row * pixel_size;
      float x = 0;
      float y = 0;
      int count = 0;
      while (count < mandelbrot::max_iterations && x * x + y * y <= 4.0f) {
        const float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
        ++count;
      }
      iterations[row * side + column] = count;
    }
  }
}

} // namespace

void run_openmp(mandelbrot& workload, stopwatch& watch) {
  watch.measure(
      [&] { count_iterations(workload.iterations.data(), workload.side, workload.pixel_size); });
}

} // namespace benchmark
