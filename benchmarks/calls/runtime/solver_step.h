/// \file
/// Steps of a relaxation, a launch each. After each, the host reads how far the middle element has
/// moved, and derives the next step's weight from that.

#pragma once

#include "sides/call.h"

namespace benchmark::solver_step {

SHARED float change_of(float value, float target, float weight) {
  return weight * (target - value);
}
inline float weight_after(float change) { return 0.01f / (1 + std::fabs(change)); }

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(1001, 4096, 1 << 23, 1 << 23), steps = pick(7, 200, 8, 50);
  std::vector<float> targets = reals(count, 1, 2);
  std::vector<float>& values = output<float>(count);

  int operations() const override { return steps; }

  /// Every element goes the same part of its way.
  void verify() const override {
    double part = 0;
    for (auto [step, weight] = std::pair(0, 0.5); step < steps; ++step) {
      const double gain = weight * (1 - part);
      part += gain;
      weight = weight_after(gain * targets[count / 2]);
    }
    for (const int i : sample(count))
      expect_near("values", i, values[i], part * targets[i], 4 * steps * float_epsilon);
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto targets = on.read(w.targets);
  const auto values = on.write(w.values);
  const auto last_change = on.scratch<float>(1);
  const int middle = w.count / 2;
  on.measure([&] {
    float weight = 0.5f;
    for (int step = 0; step < w.steps; ++step) {
      parallel_for_each(on.queue, values.get_extent(), [=] KERNEL(index<1> i) {
        const float value = step == 0 ? 0 : values[i];
        const float change = change_of(value, targets[i], weight);
        values[i] = value + change;
        if (i[0] == middle)
          last_change[0] = change;
      });
      weight = weight_after(on.fetch(last_change));
    }
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  const int count = w.count;
  const float* targets = w.targets.data();
  float *values = w.values.data(), weight = 0.5f;
  for (int step = 0; step < w.steps; ++step) {
    const float change = change_of(step == 0 ? 0 : values[count / 2], targets[count / 2], weight);
#pragma omp parallel for simd firstprivate(targets, values, weight, step)
    for (int i = 0; i < count; ++i) {
      const float value = step == 0 ? 0 : values[i];
      values[i] = value + change_of(value, targets[i], weight);
    }
    weight = weight_after(change);
  }
}

#endif

} // namespace benchmark::solver_step
