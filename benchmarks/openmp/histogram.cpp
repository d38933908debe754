#include "workloads/histogram.h"

#include <algorithm>

namespace benchmark {
namespace {

void count_bytes(const unsigned* words, unsigned* bins, int word_count) {
  std::fill_n(bins, histogram::bin_count, 0U);
  // The reduction gives each thread private bins.
#pragma omp parallel for reduction(+ : bins[ : histogram::bin_count])
  for (int i = 0; i < word_count; ++i) {
    const unsigned word = words[i];
    for (int shift = 0; shift < 32; shift += 8)
      ++bins[(word >> shift) & 0xff];
  }
}

} // namespace

void run_openmp(histogram& workload, stopwatch& watch) {
  watch.measure(
      [&] { count_bytes(workload.words.data(), workload.bins.data(), workload.word_count); });
}

} // namespace benchmark
