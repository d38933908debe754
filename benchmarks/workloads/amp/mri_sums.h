/// \file
/// For each voxel of a scan, a sum of waves over the samples: a sine and a cosine for each pair.

#pragma once

#include "sides/amp.h"

namespace benchmark::mri_sums {

struct wave {
  float kx, ky, kz, strength;
};

SHARED void add_wave(const wave& k, float x, float y, float z, float& real, float& imaginary) {
  const float phase = 6.2831853f * (k.kx * x + k.ky * y + k.kz * z);
  real += k.strength * fast_math::cos(phase);
  imaginary += k.strength * fast_math::sin(phase);
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(1001, 8192, 2'500'000, 1 << 22), wave_count = pick(37, 256, 16, 512);
  std::vector<float> x = reals(count, -1, 1), y = reals(count, -1, 1), z = reals(count, -1, 1);
  std::vector<wave> waves = generate(wave_count, [&](int) {
    return wave{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1), random.real(0, 1)};
  });
  std::vector<float>&real = output<float>(count), &imaginary = output<float>(count);

  void verify() const override {
    for (const int i : sample(count, 2048)) {
      double cosines = 0, sines = 0;
      for (const wave& k : waves) {
        const double phase =
            2 * pi * (double{k.kx} * x[i] + double{k.ky} * y[i] + double{k.kz} * z[i]);
        cosines += k.strength * std::cos(phase);
        sines += k.strength * std::sin(phase);
      }
      expect_near("real", i, real[i], cosines, 2e-6 * wave_count);
      expect_near("imaginary", i, imaginary[i], sines, 2e-6 * wave_count);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto x = on.read(w.x), y = on.read(w.y), z = on.read(w.z);
  const auto waves = on.read(w.waves);
  const auto real = on.write(w.real), imaginary = on.write(w.imaginary);
  on.measure([&] {
    parallel_for_each(on.queue, x.extent, [=] KERNEL(index<1> i) {
      float cosines = 0, sines = 0;
      for (int k = 0; k < waves.extent[0]; ++k)
        add_wave(waves[k], x[i], y[i], z[i], cosines, sines);
      real[i] = cosines;
      imaginary[i] = sines;
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  constexpr int group = 512;
#pragma omp parallel for
  for (int first = 0; first < w.count; first += group) {
    const int count = std::min(group, w.count - first);
    const float *x = &w.x[first], *y = &w.y[first], *z = &w.z[first];
    float *real = &w.real[first], *imaginary = &w.imaginary[first];
    std::fill_n(real, count, 0.0f);
    std::fill_n(imaginary, count, 0.0f);
    for (const wave k : w.waves)
#pragma omp simd
      for (int i = 0; i < count; ++i)
        add_wave(k, x[i], y[i], z[i], real[i], imaginary[i]);
  }
}

#endif

} // namespace benchmark::mri_sums
