#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// Copies pageable host memory to the accelerator and back. OpenMP has nowhere to copy to.
struct round_trip {
  explicit round_trip(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int count;
  std::vector<float> sent, received;
};

/// Copies within the accelerator's memory, which shows the bandwidth that a kernel can hope for.
struct device_copy : round_trip {
  using round_trip::round_trip;
};

void run_amp(device_copy& workload, const std::string& accelerator_path, stopwatch& watch);
void run_cuda(device_copy& workload, int device, stopwatch& watch);
void run_amp(round_trip& workload, const std::string& accelerator_path, stopwatch& watch);
void run_cuda(round_trip& workload, int device, stopwatch& watch);

} // namespace benchmark
