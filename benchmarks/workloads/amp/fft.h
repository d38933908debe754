/// \file
/// Fourier transforms of many signals, by Stockham's method, with a launch for each stage.

#pragma once

#include "sides/amp.h"

namespace benchmark::fft {

constexpr int stages = 9, length = 1 << stages, half = length / 2;

struct complex {
  float re, im;
};

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int signals = pick(16, 128, 6144, 32'768); ///< A multiple of 16.
  std::vector<complex> input = generate(
      signals * length, [&](int) { return complex{random.real(-1, 1), random.real(-1, 1)}; });
  std::vector<complex> roots = generate(length, [](int k) {
    return complex{float(std::cos(pi * k / half)), float(-std::sin(pi * k / half))};
  });
  std::vector<complex>& spectra = output<complex>(signals * length);

  double traffic() const override { return 2.0 * stages / 3; }

  void verify() const override {
    for (const int i : sample(signals * length, 8192)) {
      double re = 0, im = 0;
      for (int k = 0; k < length; ++k) {
        const complex value = input[i - i % length + k], root = roots[i % length * k % length];
        re += value.re * root.re - value.im * root.im;
        im += value.re * root.im + value.im * root.re;
      }
      expect_near("re of spectra", i, spectra[i].re, re, 2e-4);
      expect_near("im of spectra", i, spectra[i].im, im, 2e-4);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto input = on.read(w.input, w.signals, length);
  // The count of stages is odd, so the last one lands in the output.
  const array_view<complex, 2> buffers[] = {on.write(w.spectra, w.signals, length),
                                            on.scratch<complex>(w.signals, length)};
  on.measure([&] {
    array_view<const complex, 2> from = input;
    for (int stage = 0; stage < stages; from = buffers[stage++ % 2]) {
      const array_view<complex, 2> to = buffers[stage % 2];
      const int span = 1 << stage;
      parallel_for_each(on.queue, extent<2>(w.signals, half), [=] KERNEL(index<2> i) {
        const int k = i[1] & (span - 1), first = 2 * i[1] - k;
        const float angle = -3.14159265f * k / span, c = fast_math::cos(angle),
                    s = fast_math::sin(angle);
        const complex a = from[i], b = from(i[0], i[1] + half);
        const complex turned = {b.re * c - b.im * s, b.re * s + b.im * c};
        to(i[0], first) = {a.re + turned.re, a.im + turned.im};
        to(i[0], first + span) = {a.re - turned.re, a.im - turned.im};
      });
    }
  });
}

#elif defined(_OPENMP)

/// A group of signals goes through all stages in the cache, one signal in each vector lane.
inline void run_openmp(workload& w) {
  constexpr int group = 16;
#pragma omp parallel for
  for (int top = 0; top < w.signals; top += group) {
    alignas(64) float re[2][length][group], im[2][length][group];
    for (int j = 0; j < length; ++j)
      for (int s = 0; s < group; ++s) {
        re[0][j][s] = w.input[(top + s) * length + j].re;
        im[0][j][s] = w.input[(top + s) * length + j].im;
      }
    for (int stage = 0; stage < stages; ++stage)
      for (int j = 0, from = stage % 2, span = 1 << stage; j < half; ++j) {
        const int k = j & (span - 1), first = 2 * j - k;
        const complex root = w.roots[k * (half >> stage)];
#pragma omp simd
        for (int s = 0; s < group; ++s) {
          const float a_re = re[from][j][s],
                      b_re = re[from][j + half][s] * root.re - im[from][j + half][s] * root.im;
          const float a_im = im[from][j][s],
                      b_im = re[from][j + half][s] * root.im + im[from][j + half][s] * root.re;
          re[1 - from][first][s] = a_re + b_re, re[1 - from][first + span][s] = a_re - b_re;
          im[1 - from][first][s] = a_im + b_im, im[1 - from][first + span][s] = a_im - b_im;
        }
      }
    for (int s = 0; s < group; ++s)
      for (int j = 0; j < length; ++j)
        w.spectra[(top + s) * length + j] = {re[stages % 2][j][s], im[stages % 2][j][s]};
  }
}

#endif

} // namespace benchmark::fft
