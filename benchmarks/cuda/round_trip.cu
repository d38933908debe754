#include "workloads/round_trip.h"

#include "cuda/device.cuh"

namespace benchmark {

void run_cuda(round_trip& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  // Starts as poison, since fresh device memory may still hold what hcamp's side sent.
  device_array<float> resident(workload.received);

  watch.measure([&] {
    resident.copy_from(workload.sent.data());
    resident.copy_to(workload.received.data());
  });
}

} // namespace benchmark
