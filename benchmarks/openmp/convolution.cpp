#include "workloads/convolution.h"

#include <algorithm>

namespace benchmark {
namespace {

/// Adds one tap to a whole row, which stays in the nearest cache.
void add_tap(float* sums, const float* source, float weight, int columns) {
#pragma omp simd
  for (int column = 0; column < columns; ++column)
    sums[column] += weight * source[column];
}

void filter(const float* weights, int radius, const float* input, float* between, float* output,
            std::ptrdiff_t rows, int columns) {
#pragma omp parallel
  {
    std::vector<float> padded(columns + 2 * radius);
#pragma omp for
    for (std::ptrdiff_t row = 0; row < rows; ++row) {
      const float* source = input + row * columns;
      std::fill_n(padded.begin(), radius, source[0]);
      std::copy_n(source, columns, padded.begin() + radius);
      std::fill_n(padded.end() - radius, radius, source[columns - 1]);
      std::fill_n(between + row * columns, columns, 0.0f);
      for (int tap = 0; tap <= 2 * radius; ++tap)
        add_tap(between + row * columns, &padded[tap], weights[tap], columns);
    }
#pragma omp for
    for (std::ptrdiff_t row = 0; row < rows; ++row) {
      std::fill_n(output + row * columns, columns, 0.0f);
      for (int tap = 0; tap <= 2 * radius; ++tap)
        add_tap(output + row * columns,
                between + std::clamp<std::ptrdiff_t>(row + tap - radius, 0, rows - 1) * columns,
                weights[tap], columns);
    }
  }
}

} // namespace

void run_openmp(convolution& workload, stopwatch& watch) {
  std::vector<float> between(workload.input.size());
  watch.measure([&] {
    filter(workload.weights.data(), workload.radius, workload.input.data(), between.data(),
           workload.output.data(), workload.rows, workload.columns);
  });
}

} // namespace benchmark
