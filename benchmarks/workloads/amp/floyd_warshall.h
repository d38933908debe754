/// \file
/// Shortest paths between all pairs of nodes, updated in place under a test, with a launch for each
/// node on the way. The bigger sizes allow only the first nodes on the way.

#pragma once

#include "sides/amp.h"

namespace benchmark::floyd_warshall {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int nodes = pick(53, 300, 3200, 4096), stops = pick(53, 300, 8, 32);
  std::vector<int> lengths = integers(nodes * nodes, 1, 1000), expected = shorten();
  std::vector<int>& distances = output<int>(nodes * nodes);

  std::vector<int> shorten() const {
    std::vector<int> best = lengths;
    for (int k = 0; k < stops; ++k) {
      const std::vector<int> onward(&best[k * nodes], &best[k * nodes] + nodes);
      for (int* row = best.data(); row != best.data() + best.size(); row += nodes)
        std::transform(
            onward.begin(), onward.end(), row, row,
            [there = row[k]](int rest, int direct) { return std::min(direct, there + rest); });
    }
    return best;
  }

  void verify() const override { expect_all("distances", distances, expected); }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto lengths = on.read(w.lengths, w.nodes, w.nodes);
  const auto distances = on.write(w.distances, w.nodes, w.nodes);
  on.measure([&] {
    assign(on, lengths, distances);
    for (int k = 0; k < w.stops; ++k)
      // Row and column k never pass the test, so no thread writes what another reads.
      parallel_for_each(on.queue, distances.extent, [=] KERNEL(index<2> i) {
        const int detour = distances(i[0], k) + distances(k, i[1]);
        if (detour < distances[i])
          distances[i] = detour;
      });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  copy_in_parallel(w.lengths, w.distances, w.nodes);
#pragma omp parallel
  for (int k = 0, nodes = w.nodes; k < w.stops; ++k)
#pragma omp for
    for (int y = 0; y < nodes; ++y) {
      if (y == k)
        continue;
      int* row = &w.distances[y * nodes];
      const int *onward = &w.distances[k * nodes], there = row[k];
#pragma omp simd
      for (int x = 0; x < nodes; ++x)
        row[x] = lesser(row[x], there + onward[x]);
    }
}

#endif

} // namespace benchmark::floyd_warshall
