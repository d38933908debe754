#include "workloads/reduction.h"

namespace benchmark {
namespace {

float sum_of(const float* values, int count) {
  float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (int i = 0; i < count; ++i)
    sum += values[i];
  return sum;
}

} // namespace

void run_openmp(reduction& workload, stopwatch& watch) {
  watch.measure([&] { workload.sum = sum_of(workload.values.data(), workload.count); });
}

} // namespace benchmark
