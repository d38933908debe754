/// \file
/// Converts a video frame to pixels of three bytes. Four pixels share each pair of colour bytes.

#pragma once

#include "sides/hc.h"

namespace benchmark::yuv_to_rgb {

SHARED unsigned char saturated(int value) { return lesser(greater(value >> 8, 0), 255); }

SHARED void convert(int luma, int u, int v, unsigned char& red, unsigned char& green,
                    unsigned char& blue) {
  const int grey = 298 * (luma - 16) + 128;
  red = saturated(grey + 409 * (v - 128));
  green = saturated(grey - 100 * (u - 128) - 208 * (v - 128));
  blue = saturated(grey + 516 * (u - 128));
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(38, 480, 3000, 6000), columns = pick(134, 640, 4000, 8000);
  std::vector<unsigned char> luma = integers<unsigned char>(rows * columns, 16, 235);
  std::vector<unsigned char> chroma = integers<unsigned char>(rows / 2 * columns, 64, 192);
  std::vector<unsigned char>& rgb = output<unsigned char>(rows * columns * 3);

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns)) {
      const int pair = y / 2 * columns + x / 2 * 2;
      const double grey = 1.164 * (luma[y * columns + x] - 16), u = chroma[pair] - 128,
                   v = chroma[pair + 1] - 128;
      int i = (y * columns + x) * 3;
      for (const double colour :
           {grey + 1.596 * v, grey - 0.392 * u - 0.813 * v, grey + 2.017 * u}) {
        expect_near("rgb", i, rgb[i], std::clamp(colour, 0.0, 255.0), 0.75);
        ++i;
      }
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto luma = on.read(w.luma, w.rows, w.columns),
             chroma = on.read(w.chroma, w.rows / 2, w.columns);
  const auto rgb = on.write(w.rgb, w.rows, w.columns * 3);
  on.measure([&] {
    parallel_for_each(on.queue, luma.get_extent(), [=] KERNEL(index<2> i) {
      const int y = i[0], x = i[1];
      convert(luma[i], chroma(y / 2, x & ~1), chroma(y / 2, x | 1), rgb(y, 3 * x),
              rgb(y, 3 * x + 1), rgb(y, 3 * x + 2));
    });
  });
}

#elif defined(_OPENMP)

/// Spreads the colour bytes first, since Clang makes good vector code of three interleaved stores.
inline void run_openmp(workload& w) {
#pragma omp parallel
  {
    const std::ptrdiff_t columns = w.columns;
    std::vector<unsigned char> spread(2 * columns);
    unsigned char *u = spread.data(), *v = u + columns;
#pragma omp for
    for (int top = 0; top < w.rows; top += 2) {
      const unsigned char *luma = &w.luma[top * columns], *chroma = &w.chroma[top / 2 * columns];
      unsigned char* rgb = &w.rgb[top * columns * 3];
#pragma omp simd
      for (std::ptrdiff_t x = 0; x < columns; x += 2) {
        const unsigned char blueness = chroma[x], redness = chroma[x + 1];
        u[x] = u[x + 1] = blueness;
        v[x] = v[x + 1] = redness;
      }
      for (int y = 0; y < 2; ++y, luma += columns, rgb += 3 * columns)
#pragma omp simd
        for (std::ptrdiff_t x = 0; x < columns; ++x)
          convert(luma[x], u[x], v[x], rgb[3 * x], rgb[3 * x + 1], rgb[3 * x + 2]);
    }
  }
}

#endif

} // namespace benchmark::yuv_to_rgb
