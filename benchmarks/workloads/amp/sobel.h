/// \file
/// Half the gradient of each colour of packed RGBA pixels. The rim is black.

#pragma once

#include "sides/amp.h"

namespace benchmark::sobel {

constexpr unsigned opaque = 0xff000000;

SHARED unsigned gradient_of(const unsigned (&p)[3][3]) {
  unsigned pixel = opaque;
  for (int s = 0; s < 24; s += 8) {
    const float gx = channel(p[0][2], s) + 2 * channel(p[1][2], s) + channel(p[2][2], s) -
                     channel(p[0][0], s) - 2 * channel(p[1][0], s) - channel(p[2][0], s);
    const float gy = channel(p[2][0], s) + 2 * channel(p[2][1], s) + channel(p[2][2], s) -
                     channel(p[0][0], s) - 2 * channel(p[0][1], s) - channel(p[0][2], s);
    pixel |= lesser(static_cast<int>(0.5f * fast_math::sqrt(gx * gx + gy * gy)), 255) << s;
  }
  return pixel;
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(67, 360, 2160, 6000), columns = pick(131, 480, 3840, 8000);
  std::vector<unsigned> input = words(rows * columns);
  std::vector<unsigned>& result = output<unsigned>(rows * columns);

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns)) {
      const int i = y * columns + x;
      const bool is_inside = y > 0 && x > 0 && y < rows - 1 && x < columns - 1;
      expect_between("result", i, result[i], opaque, is_inside ? ~0U : opaque);
      for (int shift = 0; is_inside && shift < 24; shift += 8) {
        double gx = 0, gy = 0;
        for (int dy = -1; dy <= 1; ++dy)
          for (int dx = -1; dx <= 1; ++dx) {
            gx += dx * (2 - dy * dy) * channel(input[i + dy * columns + dx], shift);
            gy += dy * (2 - dx * dx) * channel(input[i + dy * columns + dx], shift);
          }
        expect_near("a colour of result", i, channel(result[i], shift),
                    std::min(std::hypot(gx, gy) / 2, 255.0) - 0.5, 0.51);
      }
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int rows = w.rows, columns = w.columns;
  const auto input = on.read(w.input, rows, columns);
  const auto result = on.write(w.result, rows, columns);
  on.measure([&] {
    parallel_for_each(on.queue, result.extent, [=] KERNEL(index<2> i) {
      if (i[0] == 0 || i[1] == 0 || i[0] == rows - 1 || i[1] == columns - 1) {
        result[i] = opaque;
        return;
      }
      unsigned window[3][3];
      for (int y = 0; y < 3; ++y)
        for (int x = 0; x < 3; ++x)
          window[y][x] = input(i[0] + y - 1, i[1] + x - 1);
      result[i] = gradient_of(window);
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel for
  for (int y = 0; y < w.rows; ++y) {
    unsigned* result = &w.result[y * w.columns];
    if (y == 0 || y == w.rows - 1) {
      std::fill_n(result, w.columns, opaque);
      continue;
    }
    const unsigned *row = &w.input[y * w.columns], *up = row - w.columns, *down = row + w.columns;
    along_row(w.columns, edges::clamp, [=](int left, int x, int right) {
      result[x] = gradient_of({{up[left], up[x], up[right]},
                               {row[left], row[x], row[right]},
                               {down[left], down[x], down[right]}});
    });
    result[0] = result[w.columns - 1] = opaque;
  }
}

#endif

} // namespace benchmark::sobel
