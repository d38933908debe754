/// \file
/// The host waits only after the last launch: throughput. OpenMP has no such launch.

#pragma once

#include "calls/runtime/launch_series.h"

namespace benchmark::back_to_back {

struct workload : launch_series::workload {
  using launch_series::workload::workload;
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto counters = on.write(w.counters);
  on.measure([&] {
    for (int launch = 0; launch < w.launches; ++launch)
      launch_series::count_launch(on, counters, launch);
  });
}

#endif

} // namespace benchmark::back_to_back
