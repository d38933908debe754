#include "workloads/launches.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

__global__ void count_launch(int* counters, int launch) {
  counters[threadIdx.x] = launch == 0 ? 1 : counters[threadIdx.x] + 1;
}

} // namespace

void run_cuda(launch_and_wait& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<int> counters(workload.counters);

  watch.measure([&] {
    for (int launch = 0; launch < workload.launches; ++launch) {
      count_launch<<<1, launch_series::threads>>>(counters.data(), launch);
      wait_for_device();
    }
  });
  counters.copy_to(workload.counters.data());
}

void run_cuda(back_to_back& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<int> counters(workload.counters);

  watch.measure([&] {
    for (int launch = 0; launch < workload.launches; ++launch)
      count_launch<<<1, launch_series::threads>>>(counters.data(), launch);
    wait_for_device();
  });
  counters.copy_to(workload.counters.data());
}

} // namespace benchmark
