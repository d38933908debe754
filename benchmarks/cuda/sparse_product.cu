#include "workloads/sparse_product.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

__global__ void multiply_rows(const int* row_starts, const int* columns, const float* entries,
                              const float* x, float* y, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int entry = row_starts[row]; entry < row_starts[row + 1]; ++entry)
    sum += entries[entry] * x[columns[entry]];
  y[row] = sum;
}

} // namespace

void run_cuda(sparse_product& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<int> row_starts(workload.row_starts), columns(workload.columns);
  const device_array<float> entries(workload.entries), x(workload.x), y(workload.y);

  watch.measure([&] {
    multiply_rows<<<blocks_for(workload.rows), block_size>>>(
        row_starts.data(), columns.data(), entries.data(), x.data(), y.data(), workload.rows);
    wait_for_device();
  });
  y.copy_to(workload.y.data());
}

} // namespace benchmark
