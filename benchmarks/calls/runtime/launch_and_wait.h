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
  measure_series(w, on, [&] { on.wait(); });
}

#endif

} // namespace benchmark::launch_and_wait
