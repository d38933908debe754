#include "workloads/matrix_product.h"

namespace benchmark {
namespace {

void multiply_by_elements(const float* a, const float* b, float* c, int order) {
#pragma omp parallel for
  for (int row = 0; row < order; ++row) {
    for (int column = 0; column < order; ++column) {
      float sum = 0;
#pragma omp simd reduction(+ : sum)
      for (int k = 0; k < order; ++k)
        sum += a[row * order + k] * b[k * order + column];
      c[row * order + column] = sum;
    }
  }
}

} // namespace

void run_openmp(naive_product& workload, stopwatch& watch) {
  watch.measure([&] {
    multiply_by_elements(workload.a.data(), workload.b.data(), workload.c.data(), workload.order);
  });
}

} // namespace benchmark
