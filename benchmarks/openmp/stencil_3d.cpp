#include "workloads/stencil_3d.h"

#include <algorithm>

namespace benchmark {
namespace {

void diffuse(const double* input, double* output, std::ptrdiff_t side) {
  const std::ptrdiff_t plane = side * side;
#pragma omp parallel for
  for (std::ptrdiff_t z = 0; z < side; ++z) {
    for (std::ptrdiff_t y = 0; y < side; ++y) {
      const double* source = input + z * plane + y * side;
      double* result = output + z * plane + y * side;
      if (z == 0 || y == 0 || z == side - 1 || y == side - 1) {
        std::copy_n(source, side, result);
        continue;
      }
      result[0] = source[0];
#pragma omp simd
      for (std::ptrdiff_t x = 1; x < side - 1; ++x)
        result[x] =
            0.4 * source[x] + 0.1 * (source[x - 1] + source[x + 1] + source[x - side] +
                                     source[x + side] + source[x - plane] + source[x + plane]);
      result[side - 1] = source[side - 1];
    }
  }
}

} // namespace

void run_openmp(stencil_3d& workload, stopwatch& watch) {
  watch.measure([&] { diffuse(workload.input.data(), workload.output.data(), workload.side); });
}

} // namespace benchmark
