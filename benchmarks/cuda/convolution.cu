#include "workloads/convolution.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

template <bool IsAlongRow>
__global__ void filter_along(const float* weights, const float* input, float* output, int radius,
                             int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || column >= columns)
    return;
  float sum = 0;
  for (int offset = -radius; offset <= radius; ++offset) {
    const int source = IsAlongRow ? row * columns + min(max(column + offset, 0), columns - 1)
                                  : min(max(row + offset, 0), rows - 1) * columns + column;
    sum += weights[radius + offset] * input[source];
  }
  output[row * columns + column] = sum;
}

} // namespace

void run_cuda(convolution& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<float> weights(workload.weights), input(workload.input);
  const device_array<float> between(workload.input.size()), output(workload.output);
  const dim3 blocks = blocks_for(workload.rows, workload.columns);

  watch.measure([&] {
    filter_along<true><<<blocks, block_shape>>>(weights.data(), input.data(), between.data(),
                                                workload.radius, workload.rows, workload.columns);
    filter_along<false><<<blocks, block_shape>>>(weights.data(), between.data(), output.data(),
                                                 workload.radius, workload.rows, workload.columns);
    wait_for_device();
  });
  output.copy_to(workload.output.data());
}

} // namespace benchmark
