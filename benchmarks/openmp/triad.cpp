#include "workloads/triad.h"

namespace benchmark {
namespace {

void add_scaled(float* a, const float* b, const float* c, float factor, int count) {
#pragma omp parallel for simd
  for (int i = 0; i < count; ++i)
    a[i] = b[i] + factor * c[i];
}

} // namespace

void run_openmp(triad& workload, stopwatch& watch) {
  watch.measure([&] {
    add_scaled(workload.a.data(), workload.b.data(), workload.c.data(), workload.factor,
               workload.count);
  });
}

} // namespace benchmark
