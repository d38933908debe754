/// \file
/// Running sums of integers. Tiles scan their part, their totals are scanned in turn, and each
/// tile then adds the total of those before it.

#pragma once

#include "sides/amp.h"

#include <numeric>

namespace benchmark::scan {

constexpr int tile_size = 256;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(100'003, 1 << 17, 1 << 23, 1 << 26);
  std::vector<int> values = integers(count, 0, 15);
  std::vector<int>& sums = output<int>(count);

  double traffic() const override { return 2; }

  void verify() const override {
    for (int i = 0, total = 0; i < count; ++i)
      expect_equal("sums", i, sums[i], total += values[i]);
  }
};

#if defined(BENCHMARK_KERNELS)

inline void scan_tiles(device& on, const array_view<const int>& values, const array_view<int>& sums,
                       const array_view<int>& totals) {
  const int count = values.extent[0];
  const auto domain = values.extent.tile<tile_size>().pad();
  parallel_for_each(on.queue, domain, [=] KERNEL(tiled_index<tile_size> t) {
    tile_static int partial[tile_size];
    const int own = t.local[0];
    int sum = t.global[0] < count ? values[t.global] : 0;
    for (int distance = 1; distance < tile_size; distance *= 2) {
      partial[own] = sum;
      t.barrier.wait();
      if (own >= distance)
        sum += partial[own - distance];
      t.barrier.wait();
    }
    if (t.global[0] < count)
      sums[t.global] = sum;
    if (own == tile_size - 1)
      totals[t.tile] = sum;
  });
}

inline void add_earlier_tiles(device& on, const array_view<const int>& totals,
                              const array_view<int>& sums) {
  parallel_for_each(on.queue, sums.extent, [=] KERNEL(index<1> i) {
    const int tile = i[0] / tile_size;
    if (tile > 0)
      sums[i] += totals[tile - 1];
  });
}

inline void run_kernels(workload& w, device& on) {
  const auto values = on.read(w.values);
  std::vector<array_view<int>> levels = {on.write(w.sums)};
  while (levels.back().extent[0] > 1)
    levels.push_back(on.scratch<int>(pieces_of(levels.back().extent[0], tile_size)));
  on.measure([&] {
    scan_tiles(on, values, levels[0], levels[1]);
    for (std::size_t level = 2; level < levels.size(); ++level)
      scan_tiles(on, levels[level - 1], levels[level - 1], levels[level]);
    for (std::size_t level = levels.size() - 2; level > 0; --level)
      add_earlier_tiles(on, levels[level], levels[level - 1]);
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  constexpr int block = 1 << 14;
  const int count = w.count, *values = w.values.data();
  std::vector<int> totals(pieces_of(count, block));
#pragma omp parallel for
  for (int first = 0; first < count; first += block)
    totals[first / block] =
        std::accumulate(values + first, values + std::min(count, first + block), 0);
  std::exclusive_scan(totals.begin(), totals.end(), totals.begin(), 0);
#pragma omp parallel for
  for (int first = 0; first < count; first += block)
    std::inclusive_scan(values + first, values + std::min(count, first + block), &w.sums[first],
                        std::plus(), totals[first / block]);
}

#endif

} // namespace benchmark::scan
