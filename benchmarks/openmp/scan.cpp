#include "workloads/scan.h"

#include <algorithm>
#include <numeric>

namespace benchmark {
namespace {

constexpr int scan_block = 1 << 14;

void scan_blocks(const int* values, int* sums, int count, std::vector<int>& totals) {
  const int blocks = static_cast<int>(totals.size());
#pragma omp parallel for
  for (int block = 0; block < blocks; ++block)
    totals[block] = std::reduce(values + std::ptrdiff_t{block} * scan_block,
                                values + std::min(count, (block + 1) * scan_block));
  std::exclusive_scan(totals.begin(), totals.end(), totals.begin(), 0);
#pragma omp parallel for
  for (int block = 0; block < blocks; ++block) {
    const int end = std::min(count, (block + 1) * scan_block);
    int sum = totals[block];
    for (int i = block * scan_block; i < end; ++i) {
      sum += values[i];
      sums[i] = sum;
    }
  }
}

} // namespace

void run_openmp(scan& workload, stopwatch& watch) {
  std::vector<int> totals((workload.count + scan_block - 1) / scan_block);
  watch.measure(
      [&] { scan_blocks(workload.values.data(), workload.sums.data(), workload.count, totals); });
}

} // namespace benchmark
