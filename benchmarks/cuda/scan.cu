#include "workloads/scan.h"

#include "cuda/device.cuh"

#include <deque>

namespace benchmark {
namespace {

constexpr int size = scan::tile_size;

__global__ void scan_tiles(const int* values, int* sums, int* totals, int count) {
  __shared__ int partial[size];
  const int local = threadIdx.x;
  const int i = blockIdx.x * size + local;

  int sum = i < count ? values[i] : 0;
  for (int distance = 1; distance < size; distance *= 2) {
    partial[local] = sum;
    __syncthreads();
    if (local >= distance)
      sum += partial[local - distance];
    __syncthreads();
  }
  if (i < count)
    sums[i] = sum;
  if (local == size - 1)
    totals[blockIdx.x] = sum;
}

__global__ void add_earlier_tiles(const int* totals, int* sums, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int tile = i / size;
  if (i < count && tile > 0)
    sums[i] += totals[tile - 1];
}

} // namespace

void run_cuda(scan& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<int> values(workload.values);
  std::deque<device_array<int>> levels;
  levels.emplace_back(workload.sums);
  while (levels.back().size() > 1)
    levels.emplace_back(scan::tiles_for(levels.back().size()));

  watch.measure([&] {
    for (std::size_t level = 1; level < levels.size(); ++level) {
      const device_array<int>& sums = levels[level - 1];
      scan_tiles<<<levels[level].size(), size>>>(level == 1 ? values.data() : sums.data(),
                                                 sums.data(), levels[level].data(), sums.size());
    }
    for (std::size_t level = levels.size() - 2; level > 0; --level) {
      const device_array<int>& sums = levels[level - 1];
      add_earlier_tiles<<<blocks_for(sums.size()), block_size>>>(levels[level].data(), sums.data(),
                                                                 sums.size());
    }
    wait_for_device();
  });
  levels.front().copy_to(workload.sums.data());
}

} // namespace benchmark
