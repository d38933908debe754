#include "workloads/triad.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

__global__ void add_scaled(float* a, const float* b, const float* c, float factor, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    a[i] = b[i] + factor * c[i];
}

} // namespace

void run_cuda(triad& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<float> a(workload.a), b(workload.b), c(workload.c);

  watch.measure([&] {
    add_scaled<<<blocks_for(workload.count), block_size>>>(a.data(), b.data(), c.data(),
                                                           workload.factor, workload.count);
    wait_for_device();
  });
  a.copy_to(workload.a.data());
}

} // namespace benchmark
