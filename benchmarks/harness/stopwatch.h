#pragma once

#include <functional>

namespace benchmark {

/// Times the part of a workload that counts, so that every side is measured by the same rule.
class stopwatch {
public:
  enum class mode { single_run, best_of_several };

  explicit stopwatch(mode repetition) : repetition(repetition) {}

  /// `launch_and_wait` must give the same result however often it is called. With several runs,
  /// the first is not timed: it loads the code and makes the data resident.
  void measure(const std::function<void()>& launch_and_wait);

  double seconds() const { return best_seconds; }

private:
  mode repetition;
  double best_seconds = 0;
};

} // namespace benchmark
