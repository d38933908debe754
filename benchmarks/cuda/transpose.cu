#include "workloads/transpose.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

constexpr int tile_size = transpose::tile_size;

__global__ void transpose_tiles(const float* input, float* output, int rows, int columns) {
  // The spare column spreads each column over the memory banks.
  __shared__ float block[tile_size][tile_size + 1];
  const int row = threadIdx.y;
  const int column = threadIdx.x;
  const int top = blockIdx.y * tile_size;
  const int left = blockIdx.x * tile_size;

  block[row][column] = input[(top + row) * columns + left + column];
  __syncthreads();
  output[(left + row) * rows + top + column] = block[column][row];
}

} // namespace

void run_cuda(transpose& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<float> input(workload.input), output(workload.output);
  const dim3 tiles(workload.columns / tile_size, workload.rows / tile_size);

  watch.measure([&] {
    transpose_tiles<<<tiles, dim3(tile_size, tile_size)>>>(input.data(), output.data(),
                                                           workload.rows, workload.columns);
    wait_for_device();
  });
  output.copy_to(workload.output.data());
}

} // namespace benchmark
