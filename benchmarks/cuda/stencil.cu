#include "workloads/stencil.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

__global__ void average_neighbours(const float* input, float* output, int rows, int columns) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows || column >= columns)
    return;
  const int cell = row * columns + column;
  if (row > 0 && row < rows - 1 && column > 0 && column < columns - 1)
    output[cell] = 0.2f * (input[cell - columns] + input[cell - 1] + input[cell] + input[cell + 1] +
                           input[cell + columns]);
  else
    output[cell] = input[cell];
}

} // namespace

void run_cuda(stencil& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<float> input(workload.input), output(workload.output);
  const dim3 blocks = blocks_for(workload.rows, workload.columns);

  watch.measure([&] {
    average_neighbours<<<blocks, block_shape>>>(input.data(), output.data(), workload.rows,
                                                workload.columns);
    wait_for_device();
  });
  output.copy_to(workload.output.data());
}

} // namespace benchmark
