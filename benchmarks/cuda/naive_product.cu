#include "workloads/matrix_product.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

__global__ void multiply(const float* a, const float* b, float* c, int order) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= order || column >= order)
    return;
  float sum = 0;
  for (int k = 0; k < order; ++k)
    sum += a[row * order + k] * b[k * order + column];
  c[row * order + column] = sum;
}

} // namespace

void run_cuda(naive_product& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<float> a(workload.a), b(workload.b), c(workload.c);
  const dim3 blocks = blocks_for(workload.order, workload.order);

  watch.measure([&] {
    multiply<<<blocks, block_shape>>>(a.data(), b.data(), c.data(), workload.order);
    wait_for_device();
  });
  c.copy_to(workload.c.data());
}

} // namespace benchmark
