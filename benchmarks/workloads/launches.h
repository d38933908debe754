#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// Many launches of a tiny kernel; the table shows the time for one. The first launch sets each
/// counter to 1 and every later one adds 1, so the check notices a launch that is lost.
struct launch_series {
  static constexpr int threads = 256;

  explicit launch_series(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int launches;
  std::vector<int> counters;
};

/// The host waits for each launch: latency.
struct launch_and_wait : launch_series {
  using launch_series::launch_series;
};

/// The host waits only after the last launch: throughput. OpenMP has no such launch.
struct back_to_back : launch_series {
  using launch_series::launch_series;
};

void run_amp(launch_and_wait& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(launch_and_wait& workload, stopwatch& watch);
void run_opencl(launch_and_wait& workload, stopwatch& watch);
void run_cuda(launch_and_wait& workload, int device, stopwatch& watch);

void run_amp(back_to_back& workload, const std::string& accelerator_path, stopwatch& watch);
void run_cuda(back_to_back& workload, int device, stopwatch& watch);

} // namespace benchmark
