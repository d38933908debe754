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

void run_cuda(device_copy& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<float> from(workload.sent), to(workload.received);

  watch.measure([&] {
    check(cudaMemcpy(to.data(), from.data(), workload.count * sizeof(float),
                     cudaMemcpyDeviceToDevice));
    wait_for_device();
  });
  to.copy_to(workload.received.data());
}

} // namespace benchmark
