#include "workloads/ray_tracer.h"

#include "cuda/device.cuh"
#include "workloads/ray_tracing.h"

namespace benchmark {
namespace {

__global__ void render(const sphere* spheres, int count, pixel_colour* image, int side) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < side && column < side)
    image[row * side + column] = trace_pixel<float>(spheres, count, row, column, side);
}

} // namespace

void run_cuda(ray_tracer& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<sphere> spheres(workload.spheres);
  const device_array<pixel_colour> image(workload.image);

  watch.measure([&] {
    render<<<blocks_for(workload.side, workload.side), block_shape>>>(
        spheres.data(), spheres.size(), image.data(), workload.side);
    wait_for_device();
  });
  image.copy_to(workload.image.data());
}

} // namespace benchmark
