#include "workloads/launches.h"

namespace benchmark {
namespace {

void count_launch(int* counters, int launch) {
#pragma omp parallel for
  for (int i = 0; i < launch_series::threads; ++i)
    counters[i] = launch == 0 ? 1 : counters[i] + 1;
}

} // namespace

void run_openmp(launch_and_wait& workload, stopwatch& watch) {
  watch.measure([&] {
    for (int launch = 0; launch < workload.launches; ++launch)
      count_launch(workload.counters.data(), launch);
  });
}

} // namespace benchmark
