/// \file
/// Resamples a particle filter: finds each random draw in the running sums of the weights.

#pragma once

#include "sides/hc.h"

namespace benchmark::binary_search {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int length = pick(1001, 100'000, 12'000'000, 40'000'000),
      count = pick(2048, 1 << 16, 1 << 19, 1 << 24);
  std::vector<int> sums =
      generate(length, [&, sum = 0](int) mutable { return sum += random.below(20); });
  std::vector<int> draws = integers(count, 0, sums.back());
  std::vector<int>& found = output<int>(count);

  void verify() const override {
    for (const int i : sample(count))
      expect_equal("found", i, found[i],
                   std::lower_bound(sums.begin(), sums.end(), draws[i]) - sums.begin());
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto sums = on.read(w.sums), draws = on.read(w.draws);
  const auto found = on.write(w.found);
  on.measure([&] {
    parallel_for_each(on.queue, draws.get_extent(), [=] KERNEL(index<1> i) {
      int low = 0, high = sums.get_extent()[0];
      while (low < high) {
        const int middle = (low + high) / 2;
        if (sums[middle] < draws[i])
          low = middle + 1;
        else
          high = middle;
      }
      found[i] = low;
    });
  });
}

#elif defined(_OPENMP)

/// A group of searches steps together without branches, so that their cache misses overlap.
inline void run_openmp(workload& w) {
  constexpr int group = 32;
#pragma omp parallel for
  for (int first = 0; first < w.count; first += group) {
    const int *sums = w.sums.data(), *draws = &w.draws[first];
    int low[group] = {};
    for (int left = w.length; left > 1; left -= left / 2)
      for (int i = 0; i < group; ++i)
        low[i] += (sums[low[i] + left / 2 - 1] < draws[i]) * (left / 2);
    std::copy_n(low, group, &w.found[first]);
  }
}

#endif

} // namespace benchmark::binary_search
