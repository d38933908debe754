/// \file
/// Keeps a random half of some floats, and brings their number to the host.

#pragma once

#include "calls/algorithms/peers.h"

namespace benchmark::algorithm_copy_if {

struct workload : algorithm_workload {
  using algorithm_workload::algorithm_workload;

  std::vector<float> values = reals(count, -1, 1);
  std::vector<float>& kept = output<float>(count);
  std::vector<int>& kept_count = output<int>(1);

  void verify() const override {
    int found = 0;
    for (const float value : values)
      if (value > 0) {
        expect_equal("kept", found, kept[found], value);
        ++found;
      }
    expect_equal("kept_count", 0, kept_count[0], found);
  }
};

struct is_positive {
  SHARED bool operator()(float value) const { return value > 0; }
};

#if defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  const auto values = on.read(w.values);
  const auto kept = on.write(w.kept);
  on.measure([&] { w.kept_count[0] = hcamp::copy_if(on.queue, values, kept, is_positive()); });
}

#elif defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) {
  const float* values = on.read(w.values).data;
  float* kept = on.write(w.kept).data;
  kept_storage storage(on);
  on.measure([&] {
    w.kept_count[0] =
        thrust::copy_if(storage.policy(), values, values + w.count, kept, is_positive()) - kept;
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  w.kept_count[0] =
      std::copy_if(par_unseq, w.values.begin(), w.values.end(), w.kept.begin(), is_positive()) -
      w.kept.begin();
}

#endif

} // namespace benchmark::algorithm_copy_if
