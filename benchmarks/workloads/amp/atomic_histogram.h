/// \file
/// Counts values with a peaked distribution, by atomic additions to global memory.

#pragma once

#include "sides/amp.h"

namespace benchmark::atomic_histogram {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(20'011, 250'000, 12'500'000, 32'000'000), bin_count = 4096;
  std::vector<int> values = generate(
      count, [&](int) { return random.below(bin_count / 2) + random.below(bin_count / 2); });
  std::vector<int>& bins = output<int>(bin_count);

  void verify() const override {
    std::vector<int> expected(bin_count);
    for (const int value : values)
      ++expected[value];
    expect_all("bins", bins, expected);
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto values = on.read(w.values);
  const auto bins = on.write(w.bins);
  on.measure([&] {
    fill(on, bins, 0);
    parallel_for_each(on.queue, values.extent,
                      [=] KERNEL(index<1> i) { atomic_fetch_add(&bins[values[i]], 1); });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  const int count = w.count, bin_count = w.bin_count, *values = w.values.data();
  int* bins = w.bins.data();
  std::fill_n(bins, bin_count, 0);
#pragma omp parallel for reduction(+ : bins[ : bin_count]) firstprivate(values)
  for (int i = 0; i < count; ++i)
    ++bins[values[i]];
}

#endif

} // namespace benchmark::atomic_histogram
