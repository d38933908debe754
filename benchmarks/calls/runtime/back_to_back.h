/// \file
/// The host waits only after the last launch: throughput.

#pragma once

#include "calls/runtime/launch_series.h"

namespace benchmark::back_to_back {

struct workload : launch_series::workload {
  using launch_series::workload::workload;
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  measure_series(w, on, [] {});
}

#endif

} // namespace benchmark::back_to_back
