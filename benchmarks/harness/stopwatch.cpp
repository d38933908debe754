#include "harness/stopwatch.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace benchmark {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

// OpenMP's idle workers spin for 200 ms, and would take cores from the side that is timed next.
constexpr auto time_for_workers_to_sleep = 250ms;

// Short workloads repeat for a while, so that clocks have ramped up by the last runs.
constexpr int least_runs = 2;
constexpr auto least_time = 300ms;

// Two virtual cores may share a physical one, at half speed, for as long as they stay busy.
constexpr int bursts = 3;

double seconds_for(const std::function<void()>& work) {
  const auto start = steady_clock::now();
  work();
  return std::chrono::duration<double>(steady_clock::now() - start).count();
}

double best_of_burst(const std::function<void()>& work) {
  std::this_thread::sleep_for(time_for_workers_to_sleep);
  work();

  const auto earliest_end = steady_clock::now() + least_time;
  double best = seconds_for(work);
  for (int runs = 1; runs < least_runs || steady_clock::now() < earliest_end; ++runs)
    best = std::min(best, seconds_for(work));
  return best;
}

} // namespace

void stopwatch::measure(const std::function<void()>& launch_and_wait) {
  if (repetition == mode::single_run) {
    best_seconds = seconds_for(launch_and_wait);
    return;
  }

  best_seconds = best_of_burst(launch_and_wait);
  for (int burst = 1; burst < bursts; ++burst)
    best_seconds = std::min(best_seconds, best_of_burst(launch_and_wait));
}

} // namespace benchmark
