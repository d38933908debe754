#include "workloads/stencil.h"

#include <algorithm>

namespace benchmark {
namespace {

void average_neighbours(const float* input, float* output, int rows, int columns) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    const float* source = input + std::ptrdiff_t{row} * columns;
    float* result = output + std::ptrdiff_t{row} * columns;
    if (row == 0 || row == rows - 1) {
      std::copy_n(source, columns, result);
      continue;
    }
    const float* above = source - columns;
    const float* below = source + columns;
    result[0] = source[0];
#pragma omp simd
    for (int i = 1; i < columns - 1; ++i)
      result[i] = 0.2f * (above[i] + source[i - 1] + source[i] + source[i + 1] + below[i]);
    result[columns - 1] = source[columns - 1];
  }
}

} // namespace

void run_openmp(stencil& workload, stopwatch& watch) {
  watch.measure([&] {
    average_neighbours(workload.input.data(), workload.output.data(), workload.rows,
                       workload.columns);
  });
}

} // namespace benchmark
