/// \file
/// A finite impulse response on 16-bit sound, in fixed point with saturation. There is silence
/// before the first sample.

#pragma once

#include "sides/hc.h"

namespace benchmark::audio_filter {

SHARED short saturated(int sum) { return lesser(greater(sum >> 12, -32768), 32767); }

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(10'007, 300'000, 13'000'000, 60'000'000), tap_count = 15;
  std::vector<short> sound = integers<short>(count, -32768, 32767),
                     taps = integers<short>(tap_count, -2000, 2000);
  std::vector<short>& result = output<short>(count);

  void verify() const override {
    for (const int i : sample(count)) {
      double sum = 0;
      for (int k = 0; k <= std::min(i, tap_count - 1); ++k)
        sum += taps[k] / 4096.0 * sound[i - k];
      expect_equal("result", i, result[i], std::clamp(std::floor(sum), -32768.0, 32767.0));
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto sound = on.read(w.sound), taps = on.read(w.taps);
  const auto result = on.write(w.result);
  const int tap_count = w.tap_count;
  on.measure([&] {
    parallel_for_each(on.queue, result.get_extent(), [=] KERNEL(index<1> i) {
      int sum = 0;
      for (int k = 0; k < tap_count; ++k)
        if (i[0] - k >= 0)
          sum += taps[k] * sound[i[0] - k];
      result[i] = saturated(sum);
    });
  });
}

#elif defined(_OPENMP)

/// The sums of a run of samples stay in registers. A padded copy serves the first run.
inline void run_openmp(workload& w) {
  constexpr int run = 64; // More than the taps.
  short beginning[2 * run] = {};
  std::copy_n(w.sound.begin(), run, beginning + run);
#pragma omp parallel for
  for (int next = 0; next < w.count; next += run) {
    const int first = std::min(next, w.count - run);
    const short* sound = first == 0 ? beginning + run : &w.sound[first];
    int sums[run] = {};
    for (int k = 0; k < w.tap_count; ++k) {
      const short tap = w.taps[k], *earlier = sound - k;
#pragma omp simd simdlen(run)
      for (int i = 0; i < run; ++i)
        sums[i] += tap * earlier[i];
    }
    std::transform(sums + (next - first), sums + run, &w.result[next],
                   [](int sum) { return saturated(sum); });
  }
}

#endif

} // namespace benchmark::audio_filter
