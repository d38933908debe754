#include "workloads/matrix_product.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

constexpr int tile_size = tiled_product::tile_size;

__global__ void multiply(const float* a, const float* b, float* c, int order) {
  __shared__ float a_block[tile_size][tile_size];
  __shared__ float b_block[tile_size][tile_size];
  const int row = threadIdx.y;
  const int column = threadIdx.x;
  const int global_row = blockIdx.y * tile_size + row;
  const int global_column = blockIdx.x * tile_size + column;

  float sum = 0;
  for (int start = 0; start < order; start += tile_size) {
    a_block[row][column] = a[global_row * order + start + column];
    b_block[row][column] = b[(start + row) * order + global_column];
    __syncthreads();
    for (int k = 0; k < tile_size; ++k)
      sum += a_block[row][k] * b_block[k][column];
    __syncthreads();
  }
  c[global_row * order + global_column] = sum;
}

} // namespace

void run_cuda(tiled_product& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<float> a(workload.a), b(workload.b), c(workload.c);
  const dim3 tiles(workload.order / tile_size, workload.order / tile_size);

  watch.measure([&] {
    multiply<<<tiles, dim3(tile_size, tile_size)>>>(a.data(), b.data(), c.data(), workload.order);
    wait_for_device();
  });
  c.copy_to(workload.c.data());
}

} // namespace benchmark
