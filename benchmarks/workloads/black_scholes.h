#pragma once

#include "workloads/workload.h"

namespace benchmark {

/// Prices European call and put options: a logarithm, a root and three exponentials for each.
/// Every side takes the normal distribution from Abramowitz and Stegun's formula 26.2.17.
struct black_scholes {
  static constexpr float rate = 0.02f;
  static constexpr float volatility = 0.3f;

  explicit black_scholes(scale sizes);
  std::string size_text() const;
  void poison_outputs();
  void verify() const;

  int count;
  std::vector<float> spots, strikes, years, calls, puts;
};

void run_amp(black_scholes& workload, const std::string& accelerator_path, stopwatch& watch);
void run_openmp(black_scholes& workload, stopwatch& watch);
void run_opencl(black_scholes& workload, stopwatch& watch);
void run_ispc(black_scholes& workload, int gang, stopwatch& watch);
void run_cuda(black_scholes& workload, int device, stopwatch& watch);

} // namespace benchmark
