/// \file
/// Sorts random keys of 32 bits. Every side copies them first.

#pragma once

#include "calls/algorithms/peers.h"

namespace benchmark::algorithm_sort {

struct workload : algorithm_workload {
  using algorithm_workload::algorithm_workload;

  std::vector<unsigned> keys = words(count);
  std::vector<unsigned>& sorted = output<unsigned>(count);

  /// Sorting the largest size on the host would take long, so a sum of hashes stands for the keys.
  void verify() const override {
    const auto hash = [](std::uint64_t key) { return (key * 0x9e3779b97f4a7c15U >> 32) * key; };
    std::uint64_t difference = 0;
    for (int i = 0; i < count; ++i) {
      expect_between("sorted", i, sorted[i], sorted[std::max(i - 1, 0)], UINT32_MAX);
      difference += hash(sorted[i]) - hash(keys[i]);
    }
    expect_equal("difference of hashes", 0, static_cast<double>(difference), 0);
  }
};

#if defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  const auto keys = on.read(w.keys);
  const auto sorted = on.write(w.sorted);
  on.measure([&] {
    assign(on, keys, sorted);
    hcamp::sort(on.queue, sorted);
  });
}

#elif defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) {
  const unsigned* keys = on.read(w.keys).data;
  unsigned* sorted = on.write(w.sorted).data;
  kept_storage storage(on);
  on.measure([&] {
    thrust::copy_n(storage.policy(), keys, w.count, sorted);
    thrust::sort(storage.policy(), sorted, sorted + w.count);
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  std::copy(par_unseq, w.keys.begin(), w.keys.end(), w.sorted.begin());
  std::sort(par_unseq, w.sorted.begin(), w.sorted.end());
}

inline void run_gnu_parallel(workload& w) {
  std::copy(w.keys.begin(), w.keys.end(), w.sorted.begin());
  __gnu_parallel::sort(w.sorted.begin(), w.sorted.end());
}

#endif

} // namespace benchmark::algorithm_sort
