/// \file
/// How every side with kernels is timed.

#pragma once

#include "harness/stopwatch.h"

#include <functional>
#include <vector>

namespace benchmark {

/// `Device` has `wait`.
template <class Device> class timed_device {
public:
  explicit timed_device(stopwatch& watch) : watch(watch) {}

  void afterwards(std::function<void()> step) { last_steps.push_back(std::move(step)); }

  /// Times `launch` and the wait for it.
  void measure(const std::function<void()>& launch) {
    watch.measure([&] {
      launch();
      static_cast<Device*>(this)->wait();
    });
    for (const auto& step : last_steps)
      step();
  }

protected:
  stopwatch& watch;

private:
  std::vector<std::function<void()>> last_steps;
};

} // namespace benchmark
