/// \file
/// Haar's transform of one long signal. Each launch reads pairs, and is half as long as the last.

#pragma once

#include "sides/amp.h"

namespace benchmark::haar_wavelet {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int length = pick(1 << 12, 1 << 17, 1 << 23, 1 << 26);
  std::vector<float> signal = reals(length, -1, 1), means;
  std::vector<float>& result = output<float>(length);

  void verify() const override {
    for (const int i : sample(length)) {
      int first_of_level = 1;
      while (2 * first_of_level <= i)
        first_of_level *= 2;
      const int width = length / first_of_level, start = i % first_of_level * width;
      double sum = 0;
      for (int k = 0; k < width; ++k)
        sum += i == 0 || k < width / 2 ? signal[start + k] : -signal[start + k];
      expect_near("result", i, result[i], sum / width, 1e-6 / std::sqrt(width));
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto signal = on.read(w.signal);
  const auto result = on.write(w.result);
  const array_view<float> buffers[] = {on.scratch<float>(w.length / 2),
                                       on.scratch<float>(w.length / 4)};
  on.measure([&] {
    array_view<const float> from = signal;
    for (int pairs = w.length / 2, level = 0; pairs > 0; pairs /= 2, from = buffers[level++ % 2]) {
      const array_view<float> means = pairs == 1 ? result : buffers[level % 2];
      parallel_for_each(on.queue, extent<1>(pairs), [=] KERNEL(index<1> i) {
        const float even = from[2 * i[0]], odd = from[2 * i[0] + 1];
        means[i] = (even + odd) / 2;
        result[pairs + i[0]] = (even - odd) / 2;
      });
    }
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  w.means.resize(w.length);
  const float* from = w.signal.data();
  for (std::ptrdiff_t pairs = w.length / 2; pairs > 0; pairs /= 2) {
    float *means = &w.means[pairs], *details = &w.result[pairs];
#pragma omp parallel for simd if (parallel : pairs > 8192) firstprivate(from, means, details)
    for (std::ptrdiff_t i = 0; i < pairs; ++i) {
      const float even = from[2 * i], odd = from[2 * i + 1];
      means[i] = (even + odd) / 2;
      details[i] = (even - odd) / 2;
    }
    from = means;
  }
  w.result[0] = *from;
}

#endif

} // namespace benchmark::haar_wavelet
