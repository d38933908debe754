#include "harness/stopwatch.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <string>
#include <thread>

namespace benchmark {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

// Spinning workers would take cores from the side that is timed next. They still spin for far
// longer than any gap within a burst.
constexpr auto time_that_workers_spin = 20ms;
constexpr auto pause_before_burst = time_that_workers_spin + 10ms;

// Short workloads repeat for a while, so that clocks have ramped up by the last runs.
constexpr auto least_time_of_burst = 80ms;

// Two virtual cores may share a physical one, at half speed, for as long as they stay busy.
constexpr int bursts = 3;

double seconds_for(const std::function<void()>& work) {
  const auto start = steady_clock::now();
  work();
  return std::chrono::duration<double>(steady_clock::now() - start).count();
}

} // namespace

void stopwatch::measure(const std::function<void()>& launch_and_wait) {
  best_seconds = seconds_for(launch_and_wait);
  for (int burst = 0; repetition == mode::best_of_several && burst < bursts; ++burst) {
    std::this_thread::sleep_for(pause_before_burst);
    const auto earliest_end = steady_clock::now() + least_time_of_burst;
    while (steady_clock::now() < earliest_end)
      best_seconds = std::min(best_seconds, seconds_for(launch_and_wait));
  }
}

void let_idle_workers_sleep() {
  setenv("KMP_BLOCKTIME", std::to_string(time_that_workers_spin.count()).c_str(), 1);
}

} // namespace benchmark
