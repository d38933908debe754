#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// Counts how often each byte value occurs. C++ AMP has no 8-bit type, so bytes come in words.
struct histogram {
  static constexpr int bin_count = 256;
  static constexpr int tile_size = bin_count; ///< Each thread clears and merges one bin.
  static constexpr int words_per_thread = 64;
  static constexpr int words_per_tile = tile_size * words_per_thread;

  static int tiles_for(int words) { return (words + words_per_tile - 1) / words_per_tile; }

  explicit histogram(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int word_count;
  std::vector<unsigned> words, bins;
};

void run_amp(histogram& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(histogram& workload, stopwatch& watch);
void run_opencl(histogram& workload, stopwatch& watch);
void run_cuda(histogram& workload, int device, stopwatch& watch);

} // namespace benchmark
