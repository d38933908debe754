#pragma once

#include <cstddef>
#include <functional>

namespace benchmark {

/// Times the part of a workload that counts, so that every side is measured by the same rule.
class stopwatch {
public:
  enum class mode { single_run, best_of_several };

  explicit stopwatch(mode repetition) : repetition(repetition) {}

  /// `launch_and_wait` must give the same result however often it is called. Its first call may
  /// load code and move data, since the best time counts.
  void measure(const std::function<void()>& launch_and_wait);

  double seconds() const { return best_seconds; }

  /// The size of the data that the timed work uses, as far as the side tells.
  std::size_t data_bytes = 0;

private:
  mode repetition;
  double best_seconds = 0;
};

/// Shortens the time for which OpenMP's idle workers spin. Call it before OpenMP starts.
void let_idle_workers_sleep();

} // namespace benchmark
