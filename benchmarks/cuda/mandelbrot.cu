#include "workloads/mandelbrot.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

__global__ void count_iterations(int* iterations, int side, float pixel_size) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= side || column >= side)
    return;
  const float cx = mandelbrot::left + column * pixel_size;
  const float cy = mandelbrot::top + row * pixel_size;
  float x = 0;
  float y = 0;
  int count = 0;
  while (count < mandelbrot::max_iterations && x * x + y * y <= 4.0f) {
    const float next_x = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next_x;
    ++count;
  }
  iterations[row * side + column] = count;
}

} // namespace

void run_cuda(mandelbrot& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<int> iterations(workload.iterations);
  const dim3 blocks = blocks_for(workload.side, workload.side);

  watch.measure([&] {
    count_iterations<<<blocks, block_shape>>>(iterations.data(), workload.side,
                                              workload.pixel_size);
    wait_for_device();
  });
  iterations.copy_to(workload.iterations.data());
}

} // namespace benchmark
