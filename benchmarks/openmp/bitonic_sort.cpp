#include "workloads/bitonic_sort.h"

#include <algorithm>

namespace benchmark {
namespace {

constexpr int sort_block = bitonic_sort::tile_size;

void order_ranges(int* first, int* second, int length, bool ascends) {
#pragma omp simd
  for (int i = 0; i < length; ++i) {
    const int least = std::min(first[i], second[i]);
    const int most = std::max(first[i], second[i]);
    first[i] = ascends ? least : most;
    second[i] = ascends ? most : least;
  }
}

/// A constant distance lets the compiler vectorise the shortest steps too.
template <int Distance> void merge_block(int* keys, int start, int run) {
  if (Distance < run)
    for (int first = start; first < start + sort_block; first += 2 * Distance)
      order_ranges(keys + first, keys + first + Distance, Distance, (first & run) == 0);
  if constexpr (Distance > 1)
    merge_block<Distance / 2>(keys, start, run);
}

void sort_keys(const int* keys, int* sorted, int count) {
#pragma omp parallel for
  for (int start = 0; start < count; start += sort_block) {
    std::copy_n(keys + start, sort_block, sorted + start);
    for (int run = 2; run <= sort_block; run *= 2)
      merge_block<sort_block / 2>(sorted, start, run);
  }
  for (int run = 2 * sort_block; run <= count; run *= 2) {
    for (int distance = run / 2; distance >= sort_block; distance /= 2) {
#pragma omp parallel for
      for (int pair = 0; pair < count / 2; pair += sort_block) {
        const int first = 2 * pair - (pair & (distance - 1));
        order_ranges(sorted + first, sorted + first + distance, sort_block, (first & run) == 0);
      }
    }
#pragma omp parallel for
    for (int start = 0; start < count; start += sort_block)
      merge_block<sort_block / 2>(sorted, start, run);
  }
}

} // namespace

void run_openmp(bitonic_sort& workload, stopwatch& watch) {
  watch.measure([&] { sort_keys(workload.keys.data(), workload.sorted.data(), workload.count); });
}

} // namespace benchmark
