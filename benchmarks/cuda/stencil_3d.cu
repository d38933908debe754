#include "workloads/stencil_3d.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

__global__ void diffuse(const double* input, double* output, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z;
  if (x >= side || y >= side)
    return;
  const int last = side - 1;
  const int layer = side * side;
  const int cell = z * layer + y * side + x;
  if (x == 0 || y == 0 || z == 0 || x == last || y == last || z == last) {
    output[cell] = input[cell];
    return;
  }
  output[cell] =
      0.4 * input[cell] + 0.1 * (input[cell - 1] + input[cell + 1] + input[cell - side] +
                                 input[cell + side] + input[cell - layer] + input[cell + layer]);
}

} // namespace

void run_cuda(stencil_3d& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<double> input(workload.input), output(workload.output);
  dim3 blocks = blocks_for(workload.side, workload.side);
  blocks.z = workload.side;

  watch.measure([&] {
    diffuse<<<blocks, block_shape>>>(input.data(), output.data(), workload.side);
    wait_for_device();
  });
  output.copy_to(workload.output.data());
}

} // namespace benchmark
