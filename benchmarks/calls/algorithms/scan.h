/// \file
/// The inclusive sums of integers.

#pragma once

#include "calls/algorithms/peers.h"

namespace benchmark::algorithm_scan {

struct workload : algorithm_workload {
  using algorithm_workload::algorithm_workload;

  std::vector<int> terms = integers(count, 0, 15);
  std::vector<int>& sums = output<int>(count);

  void verify() const override {
    for (int i = 0, sum = 0; i < count; ++i)
      expect_equal("sums", i, sums[i], sum += terms[i]);
  }
};

#if defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  const auto terms = on.read(w.terms);
  const auto sums = on.write(w.sums);
  on.measure([&] { hcamp::inclusive_scan(on.queue, terms, sums); });
}

#elif defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) {
  const int* terms = on.read(w.terms).data;
  int* sums = on.write(w.sums).data;
  kept_storage storage(on);
  on.measure([&] { thrust::inclusive_scan(storage.policy(), terms, terms + w.count, sums); });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  std::inclusive_scan(par_unseq, w.terms.begin(), w.terms.end(), w.sums.begin());
}

inline void run_gnu_parallel(workload& w) {
  __gnu_parallel::partial_sum(w.terms.begin(), w.terms.end(), w.sums.begin());
}

#endif

} // namespace benchmark::algorithm_scan
