/// \file
/// Sums floats, and brings the sum to the host.

#pragma once

#include "calls/algorithms/peers.h"

#include <numeric>

namespace benchmark::algorithm_reduce {

struct workload : algorithm_workload {
  using algorithm_workload::algorithm_workload;

  // Small whole numbers around zero, so that the sum is exact in any order.
  std::vector<float> terms = integers<float>(count, -8, 8);
  std::vector<float>& sum = output<float>(1);

  void verify() const override {
    expect_equal("sum", 0, sum[0], std::accumulate(terms.begin(), terms.end(), 0.0));
  }
};

#if defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  const auto terms = on.read(w.terms);
  on.measure([&] { w.sum[0] = hcamp::reduce(on.queue, terms); });
}

#elif defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) {
  const float* terms = on.read(w.terms).data;
  kept_storage storage(on);
  on.measure([&] { w.sum[0] = thrust::reduce(storage.policy(), terms, terms + w.count); });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  w.sum[0] = std::reduce(par_unseq, w.terms.begin(), w.terms.end());
}

inline void run_gnu_parallel(workload& w) {
  w.sum[0] = __gnu_parallel::accumulate(w.terms.begin(), w.terms.end(), 0.0f);
}

#endif

} // namespace benchmark::algorithm_reduce
