#include "workloads/bitonic_sort.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

constexpr int size = bitonic_sort::tile_size;

__global__ void merge_in_tiles(const int* from, int* to, int shortest, int longest) {
  __shared__ int keys[size];
  const int local = threadIdx.x;
  const int i = blockIdx.x * size + local;

  keys[local] = from[i];
  __syncthreads();
  for (int run = shortest; run <= longest; run *= 2) {
    const bool ascends = (i & run) == 0;
    for (int distance = (run < size ? run : size) / 2; distance > 0; distance /= 2) {
      const int partner = local ^ distance;
      if (partner > local) {
        const int low = keys[local];
        const int high = keys[partner];
        if ((low > high) == ascends) {
          keys[local] = high;
          keys[partner] = low;
        }
      }
      __syncthreads();
    }
  }
  to[i] = keys[local];
}

__global__ void order_pairs(int* keys, int run, int distance, int pairs) {
  const int pair = blockIdx.x * blockDim.x + threadIdx.x;
  if (pair >= pairs)
    return;
  const int first = 2 * pair - (pair & (distance - 1));
  const int low = keys[first];
  const int high = keys[first + distance];
  if ((low > high) == ((first & run) == 0)) {
    keys[first] = high;
    keys[first + distance] = low;
  }
}

} // namespace

void run_cuda(bitonic_sort& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<int> keys(workload.keys), sorted(workload.sorted);
  const int tiles = workload.count / size;
  const int pairs = workload.count / 2;

  watch.measure([&] {
    merge_in_tiles<<<tiles, size>>>(keys.data(), sorted.data(), 2, size);
    for (int run = 2 * size; run <= workload.count; run *= 2) {
      for (int distance = run / 2; distance >= size; distance /= 2)
        order_pairs<<<blocks_for(pairs), block_size>>>(sorted.data(), run, distance, pairs);
      merge_in_tiles<<<tiles, size>>>(sorted.data(), sorted.data(), run, run);
    }
    wait_for_device();
  });
  sorted.copy_to(workload.sorted.data());
}

} // namespace benchmark
