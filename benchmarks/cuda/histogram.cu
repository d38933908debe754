#include "workloads/histogram.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

constexpr int tile_size = histogram::tile_size;

__global__ void clear(unsigned* bins) { bins[threadIdx.x] = 0; }

__global__ void count_bytes(const unsigned* words, unsigned* bins, int word_count) {
  __shared__ unsigned tile_bins[histogram::bin_count];
  const int tile = blockIdx.x;
  const int local = threadIdx.x;

  tile_bins[local] = 0;
  __syncthreads();
  for (int step = 0; step < histogram::words_per_thread; ++step) {
    const int i = tile * histogram::words_per_tile + step * tile_size + local;
    if (i < word_count) {
      const unsigned word = words[i];
      for (int shift = 0; shift < 32; shift += 8)
        atomicAdd(&tile_bins[(word >> shift) & 0xff], 1U);
    }
  }
  __syncthreads();
  atomicAdd(&bins[local], tile_bins[local]);
}

} // namespace

void run_cuda(histogram& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<unsigned> words(workload.words), bins(workload.bins);
  const int tiles = histogram::tiles_for(workload.word_count);

  watch.measure([&] {
    clear<<<1, histogram::bin_count>>>(bins.data());
    count_bytes<<<tiles, tile_size>>>(words.data(), bins.data(), workload.word_count);
    wait_for_device();
  });
  bins.copy_to(workload.bins.data());
}

} // namespace benchmark
