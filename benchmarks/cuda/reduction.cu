#include "workloads/reduction.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

constexpr int tile_size = reduction::tile_size;

__global__ void sum_tiles(const float* values, float* sums, int count) {
  __shared__ float partial[tile_size];
  const int local = threadIdx.x;
  const int i = blockIdx.x * tile_size + local;

  partial[local] = i < count ? values[i] : 0.0f;
  __syncthreads();
  for (int stride = tile_size / 2; stride > 0; stride /= 2) {
    if (local < stride)
      partial[local] += partial[local + stride];
    __syncthreads();
  }
  if (local == 0)
    sums[blockIdx.x] = partial[0];
}

} // namespace

void run_cuda(reduction& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  std::vector<device_array<float>> levels;
  levels.emplace_back(workload.values);
  while (levels.back().size() > 1)
    levels.emplace_back(reduction::tiles_for(levels.back().size()));
  levels.back().copy_from(&workload.sum);

  watch.measure([&] {
    for (std::size_t level = 1; level < levels.size(); ++level) {
      const device_array<float>& values = levels[level - 1];
      const device_array<float>& sums = levels[level];
      sum_tiles<<<sums.size(), tile_size>>>(values.data(), sums.data(), values.size());
    }
    wait_for_device();
  });
  levels.back().copy_to(&workload.sum);
}

} // namespace benchmark
