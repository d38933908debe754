/// \file
/// The host waits for each launch: latency.

#pragma once

#include "calls/runtime/launch_series.h"

namespace benchmark::launch_and_wait {

struct workload : launch_series::workload {
  using launch_series::workload::workload;
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto counters = on.write(w.counters);
  on.measure([&] {
    for (int launch = 0; launch < w.launches; ++launch) {
      launch_series::count_launch(on, counters, launch);
      on.wait();
    }
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  for (int launch = 0; launch < w.launches; ++launch) {
    int* counters = w.counters.data();
#pragma omp parallel for simd firstprivate(counters, launch)
    for (int i = 0; i < launch_series::threads; ++i)
      counters[i] = launch == 0 ? 1 : counters[i] + 1;
  }
}

#endif

} // namespace benchmark::launch_and_wait
